"""The answers that agreement counts: those made before any feedback, as each round left them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from django.db.models import Q, QuerySet

from annotator.corpus.models import hidden_changesets
from annotator.labelling.models import Annotation, Round
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.projects.scopes import came_by_widening
from nermodels.facts import Fact, FactKind
from nermodels.layers import LabelKind, Layer
from nermodels.markup import Markup, facts_to_markup
from nermodels.metrics.unknown import Names
from nermodels.quality.comparisons import NO_ROUND, Pair, Reading
from nermodels.spans import Span
from nermodels.suggestions.proposals import SuggesterKind

#: Suggestions of a person's own earlier terms, which cannot make two people's answers alike.
OWN_KINDS = (SuggesterKind.OWN, SuggesterKind.RECENT)


class IndependentAnswer(NamedTuple):
    author: int
    round: int
    #: As drawn, before later merges and deletions of labels.
    markup: Markup[int]
    #: The suggestions that its author had seen on this sentence, with this or an earlier answer.
    suggested: frozenset[Span[int]]
    labels_version: int
    #: For an answer in a pass, `InPass.from_version`.
    pass_from: int | None = None


#: One person's independent answers to one sentence, oldest first. It is never empty.
Revisions = list[IndependentAnswer]


def live_annotations(project: Project, ids: Iterable[int]) -> QuerySet[Annotation]:
    """Every revision for some of a project's sentences, without those of undone imports."""
    # Filtering by the project too would make SQLite walk through all of its annotations.
    rows = Annotation.objects.filter(sentence__in=ids)
    return rows.exclude(changeset__in=hidden_changesets(project))


def independent_answers(
    project: Project, ids: Sequence[int], *, checks: bool = False
) -> defaultdict[int, list[Revisions]]:
    """For each sentence, each person's revisions, in the order of the authors' ids.

    They are answers to known-answer sentences if `checks`, and otherwise ordinary work.
    """
    rows = live_annotations(project, ids).filter(
        # An imported row that only repeats what the sentence already had is no new answer.
        Q(changeset=None) | Q(repeats="") | Q(is_current=True),
        is_independent=True,
        is_check=checks,
    )
    fields = "sentence", "author", "round", "markup", "suggested", "labels_version"
    found: defaultdict[int, list[Revisions]] = defaultdict(list)
    for sentence, author, round_, markup, suggested, version in rows.order_by(
        "sentence", "author", "id"
    ).values_list(*fields):
        people = found[sentence]
        if not people or people[-1][0].author != author:
            people.append([])
        revisions = people[-1]
        shown = frozenset(s.span for s in suggested or () if s.suggester.kind not in OWN_KINDS)
        if revisions:  # the editor suggests nothing with a revision, but the effect remains
            shown |= revisions[-1].suggested
        revisions.append(IndependentAnswer(author, round_, markup, shown, version))
    return found


def independent_passes(
    project: Project, ids: Sequence[int]
) -> defaultdict[int, list[list[Revisions]]]:
    """For each sentence, the people of each pass over it, as `independent_answers` gives them."""
    rows = live_annotations(project, ids).filter(in_pass__isnull=False).order_by("author", "id")
    passes: defaultdict[tuple[int, int], dict[int, Revisions]] = defaultdict(dict)
    for sentence, author, round_, markup, version, in_pass in rows.values_list(
        "sentence", "author", "round", "markup", "labels_version", "in_pass"
    ):
        if in_pass and in_pass.is_independent:
            start = in_pass.from_version
            answer = IndependentAnswer(author, round_, markup, frozenset(), version, start)
            passes[sentence, start].setdefault(author, []).append(answer)
    found = defaultdict(list)
    for (sentence, _), people in sorted(passes.items()):
        found[sentence].append(list(people.values()))
    return found


class RoundReader:
    """Reads answers as a round left them, or as they are now if `round` is None."""

    def __init__(self, project: Project) -> None:
        self.labels = LabelSet(project)
        self.names = {pk: label.name for pk, label in self.labels.by_id.items()}
        self.categories = frozenset(self.labels.ids_by_kind[LabelKind.CATEGORY].values())
        self.has_layers = any(each.kind != LabelKind.SPAN for each in self.labels.by_id.values())
        starts = Round.objects.filter(project=project).values_list("number", "labels_version")
        self._ended_with = {number - 1: version for number, version in starts}
        self._labels_at = cache(lambda version: LabelSet(project, version=version))

    def _labels_of(self, round: int | None) -> LabelSet:
        """A past round keeps the labels that it ended with, whatever is merged or deleted later."""
        return (
            self._labels_at(self._ended_with[round]) if round in self._ended_with else self.labels
        )

    def read(self, revisions: Revisions, round: int | None = None) -> Reading | None:
        """None if the person had not answered by the end of that round."""
        answer = next((a for a in reversed(revisions) if round is None or a.round <= round), None)
        if answer is None:
            return None
        labels = self._labels_of(round)
        unknown = labels.unknown_ids(answer.labels_version)
        if labels is not self.labels:  # a past round could not choose among later categories
            unknown |= self.categories - labels.active_ids
        markup = labels.resolve(answer.markup)
        if answer.pass_from is None:
            return Reading(answer.author, markup, answer.suggested, unknown)
        unknown |= self.categories - labels.unknown_ids(answer.pass_from)
        added = _added_in_pass(markup, labels, answer.pass_from)
        return Reading(answer.author, added, unknown_labels=unknown, spans_given=True)

    def pairs(self, people: Sequence[Revisions]) -> Iterator[Pair]:
        """Each two people's latest answers, and their answers in each round that counts them."""
        for first, second in combinations(people, 2):
            last_round = max(first[0].round, second[0].round)
            if len(first) == len(second) == 1 and self._labels_of(last_round) is self.labels:
                # The usual case: with no revision and today's labels, one reading serves both.
                yield self._pair(first, second, last_round)._replace(is_latest=True)
                continue
            latest: Pair | None = self._pair(first, second, None)
            for round_ in _rounds_that_count(first, second):
                then = self._pair(first, second, round_)
                if latest and _same_comparison(then, latest, self.names):
                    then, latest = then._replace(is_latest=True), None
                yield then
            if latest:
                yield latest

    def _pair(self, first: Revisions, second: Revisions, round: int | None) -> Pair:
        ours, theirs = self.read(first, round), self.read(second, round)
        assert ours and theirs
        return Pair(ours, theirs, round or NO_ROUND, is_latest=round is None)


def _added_in_pass(markup: Markup[int], labels: LabelSet, from_version: int) -> Markup[int]:
    """Its spans, with only what the pass asked for. On the rest, people were given one answer."""

    def was_asked(fact: Fact[int]) -> bool:
        if fact.code is not None and not labels.was_on(Layer.CODES, from_version):
            return True
        is_new = not labels.unknown_ids(from_version).isdisjoint(fact.labels())
        return is_new or came_by_widening(fact, labels, from_version)

    return facts_to_markup(f for f in markup.facts() if f.kind == FactKind.SPAN or was_asked(f))


def _rounds_that_count(first: Revisions, second: Revisions) -> list[int]:
    """The round in which the second of the two answered, and any in which both answered again.

    One person's correction does not count in a later round: it would compare work under a new
    guideline with work under an old one.
    """
    both = {a.round for a in first} & {a.round for a in second}
    return sorted(both | {max(first[0].round, second[0].round)})


def _same_comparison(one: Pair, other: Pair, names: Names) -> bool:
    is_same = one.comparable_markup(names) == other.comparable_markup(names)
    return is_same and one.assistance == other.assistance
