"""Merging attributes, codes, relations and categories, once the spans are chosen."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from nermodels.facts import Fact, FactKind
from nermodels.markup import Markup, facts_to_markup
from nermodels.metrics.clusters import align_spans
from nermodels.metrics.unknown import NO_NAMES, Viewpoint
from nermodels.quality.items import Item
from nermodels.quality.questions import Question, facts_by_question
from nermodels.spans import Span

#: The weight of what someone said of a span that they bounded differently.
SECOND_HAND = 0.5


class LayerMerger:
    """Puts each `Question` to a vote. A tie goes to what the team said of the same terms
    elsewhere, and then to whoever agrees with others more often."""

    def __init__(self, history: Iterable[Item] = ()) -> None:
        self._precedents: Counter[tuple[str | None, ...]] = Counter()
        self._agreed: Counter[tuple[str, FactKind]] = Counter()
        self._compared: Counter[tuple[str, FactKind]] = Counter()
        for item in history:
            if any(markup.layers() for markup in item.readings.values()):
                self._learn(item)

    def _learn(self, item: Item) -> None:
        views = {p: Viewpoint(markup, item.unknown_to(p)) for p, markup in item.readings.items()}
        for question, answers in _answers(views):
            times = Counter(answers.values())
            for person, answer in answers.items():
                self._agreed[person, question.layer] += times[answer] - 1
                self._compared[person, question.layer] += len(answers) - 1
                self._precedents.update(_in_words(item.text, f) for f in answer if f.span)

    def merge(
        self,
        text: str,
        spans: Sequence[Span],
        readings: Mapping[str, Markup],
        unknown: Mapping[str, Collection[str]],
    ) -> Markup:
        """Give the chosen spans, and the text, what people said of them."""
        if not any(markup.layers() for markup in readings.values()):
            return Markup(spans)
        views = {
            person: Viewpoint(_carried_over(markup, spans), unknown.get(person, ()))
            for person, markup in readings.items()
        }
        exact = {person: markup.bare_spans() for person, markup in readings.items()}
        kept: list[Fact] = [Fact(span) for span in spans]
        for question, answers in _answers(views):
            weights = {
                p: 1 if exact[p].issuperset(question.spans) else SECOND_HAND for p in answers
            }
            if 2 * sum(weights[p] for p in answers if answers[p]) < sum(weights.values()):
                continue
            support = {
                fact: sum(weights[p] for p in answers if fact in answers[p])
                for answer in answers.values()
                for fact in answer
            }
            best, *others = sorted(
                support, key=lambda f: (-support[f], *self._tie_break(text, f, answers))
            )
            # No more than the fullest answer has, so that one category or one code stays one.
            room = 1 if question.layer == FactKind.ATTRIBUTE else max(map(len, answers.values()))
            kept.append(best)
            for fact in others[: room - 1]:
                if 2 * support[fact] >= sum(weights[p] for p in answers if views[p].has_say(fact)):
                    kept.append(fact)
        return facts_to_markup(kept)

    def _tie_break(
        self, text: str, fact: Fact, answers: Mapping[str, frozenset[Fact]]
    ) -> tuple[int, float, str]:
        """Lowest for the likeliest. The last part only keeps the order the same in every run."""
        backers = [(person, fact.kind) for person in sorted(answers) if fact in answers[person]]
        trust = sum((self._agreed[each] + 1) / (self._compared[each] + 2) for each in backers)
        return -self._precedents[_in_words(text, fact)], -trust, repr(fact)


def _answers(
    views: Mapping[str, Viewpoint],
) -> Iterator[tuple[Question, dict[str, frozenset[Fact]]]]:
    """Each question that anyone answered, with the answer of each person who has a say."""
    said = {fact for view in views.values() for fact in view.facts}
    for question, facts in facts_by_question(said, NO_NAMES).items():
        yield question, {p: facts & v.facts for p, v in views.items() if any(map(v.has_say, facts))}


def _in_words(text: str, fact: Fact) -> tuple[str | None, ...]:
    return *(text[span.start : span.end] for span in fact.rests_on), fact.label, fact.code


def _carried_over(markup: Markup, spans: Sequence[Span]) -> Markup:
    """A reading's facts, said of the chosen spans in place of its own views of them."""
    moved: dict[Span | None, Span] = {}
    for _, _, (own, chosen) in align_spans([markup.bare_spans(), spans]):
        if len(own) == len(chosen) == 1 and own[0].label == chosen[0].label:
            moved[own[0]] = chosen[0]
    return facts_to_markup(
        Fact(moved.get(fact.span), fact.label, moved.get(fact.tail), fact.code)
        for fact in markup.facts()
        if all(span is None or span in moved for span in (fact.span, fact.tail))
    )
