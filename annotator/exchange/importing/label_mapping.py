"""From the labels in files to a project's own."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from annotator.exchange.importing.choices import Choices
from annotator.exchange.layer_marks import layer_marks
from annotator.exchange.wording import KIND_NAMES, LAYER_NAMES
from annotator.projects.attributes import NAMES
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import MAX_LABELS
from annotator.projects.models import Label
from nermodels.formats.report import Kind, Place, Report
from nermodels.layers import LAYER_OF_KIND, LabelKind, attribute_of
from nermodels.markup import Markup
from nermodels.messages import UserError
from nermodels.spans import Suggestion
from nermodels.suggestions.proposals import Candidate, map_candidates


class LabelName(NamedTuple):
    """Names are unique only within a kind."""

    kind: LabelKind
    name: str


def _normalised(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


class KindMapping:
    """Learns the files' labels of one kind as they are read.

    A file's label has a *target*, the project's label that it counts as. It is also stored as that,
    unless it names a label that is merged into the target. Its marks then keep the merged label,
    so that they follow if the merge is undone.
    """

    def __init__(self, kind: LabelKind, labels: LabelSet, chosen: Mapping[str, str]) -> None:
        self._labels, self._chosen, self._ids = labels, chosen, labels.ids_by_kind[kind]
        # A label is also known by its English and Chinese names, and by those merged into it.
        self._by_alias = {
            self._alias(getattr(label, field)): label
            for field in reversed(NAMES)
            for label in sorted(labels.by_id.values(), key=lambda label: label.is_active)
            if label.kind == kind and label.pk in labels.successors
        }
        #: The target of each of the files' labels, or "" if its marks are left out.
        self.targets: dict[str, str] = {}
        #: How many marks each of the files' labels has.
        self.counts: defaultdict[str, int] = defaultdict(int)
        self.first_places: dict[str, Place] = {}
        #: The ids of the merged labels that the files use, by name.
        self.merged_ids: dict[str, int] = {}
        self.stored_as: dict[str, str] = {}
        #: The target of each name that is stored.
        self.counts_as = {name: name for name in self._ids}
        self.changes_labels = False

    def target_of(self, name: str) -> str:
        alias = self._label_with_alias(name)
        return self._chosen.get(name, self._labels.names[alias.pk] if alias else name)

    def count(self, names: Iterable[str], place: Place) -> int:
        """Count one mark of each name. Return how many of them are left out."""
        counts, stored_as, left_out = self.counts, self.stored_as, 0
        for name in names:
            if name not in stored_as and not self.learn(name, place):
                left_out += 1
            counts[name] += 1
        return left_out

    def learn(self, name: str, place: Place) -> str:
        """Take in one of the files' labels, and return its target."""
        if name in self.targets:
            return self.targets[name]
        if len(self.targets) >= 5 * MAX_LABELS:
            raise place.error(
                f"There are more than {len(self.targets):,} different labels.",
                f"不同的标签超过了 {len(self.targets):,} 个。",
            )
        self.first_places[name] = place
        self.targets[name] = target = self.target_of(name)
        alias = self._label_with_alias(name)
        if alias and alias.name not in self._ids and self._labels.names[alias.pk] == target:
            pk = self.merged_ids.setdefault(alias.name, alias.pk)
            self.stored_as[name], self.counts_as[alias.name] = alias.name, self._labels.names[pk]
        elif target:
            self.stored_as[name] = target
            self.counts_as.setdefault(target, target)
        self.changes_labels |= self.stored_as.get(name) != name
        return target

    def is_new(self, target: str) -> bool:
        return bool(target) and target not in self._ids

    def _label_with_alias(self, name: str) -> Label | None:
        return None if name in self._ids else self._by_alias.get(self._alias(name))

    def _alias(self, name: str) -> str:
        return _normalised(name)


class _ValueMapping(KindMapping):
    """A value follows its attribute, if that is mapped or is known by another name."""

    def __init__(self, labels: LabelSet, chosen: Mapping[str, str]) -> None:
        super().__init__(LabelKind.ATTRIBUTE, labels, chosen)
        values = [each for each in labels.of_kind[LabelKind.ATTRIBUTE] if "=" in each.name]
        self._attributes = {
            _normalised(attribute_of(getattr(value, field))): attribute_of(value.name)
            for field in reversed(NAMES)
            for value in values
        }
        self._own_attributes = {attribute_of(value.name) for value in values}

    def target_of(self, name: str) -> str:
        attribute, is_choice, value = name.partition("=")
        if name in self._chosen or not is_choice:
            return super().target_of(name)
        if not (attribute := self._chosen.get(attribute, attribute)):
            return ""
        if alias := self._label_with_alias(f"{attribute}={value}"):
            return self._labels.names[alias.pk]
        if attribute not in self._own_attributes:
            attribute = self._attributes.get(_normalised(attribute), attribute)
        return f"{attribute}={value}"

    def _alias(self, name: str) -> str:
        attribute, sign, value = name.partition("=")
        # A hyphen before a value's number, or alone, is a minus sign.
        return _normalised(attribute) + sign + re.sub(r"[\s_]|(?<=\w)-(?=\D)", "", value.casefold())


class LabelMapping:
    """A `KindMapping` for each kind of label. A switch's marks are nested spans, or codes."""

    def __init__(self, labels: LabelSet, choices: Choices, report: Report) -> None:
        self._labels, self._report = labels, report
        self.of_kind = {
            kind: _ValueMapping(labels, choices.mapping_of(kind))
            if kind == LabelKind.ATTRIBUTE
            else KindMapping(kind, labels, choices.mapping_of(kind))
            for kind in LabelKind
        }
        self.spans = self.of_kind[LabelKind.SPAN]
        #: Whether any record so far has had more than flat spans.
        self.has_layers = False
        #: The shortcut keys that YEDDA configurations ask for, by target.
        self.requested_keys: dict[LabelName, list[str]] = {}

    def apply(self, markup: Markup, place: Place) -> Markup:
        """Give a file's markup the labels that it is stored with."""
        spans = self.spans
        if left_out := spans.count([span.label for span in markup.spans], place):
            self._report.note(Kind.LABEL_DROPPED, place, left_out)
        if markup.layers():
            self.has_layers = True
            # The spans go first, so that no label is created for marks that go with their span.
            return self._map_layers(self._map_spans(markup, place), place)
        return markup.map_labels(spans.stored_as) if spans.changes_labels else markup

    def _map_spans(self, markup: Markup, place: Place) -> Markup:
        if not self.spans.changes_labels:
            return markup
        mapped = _map_some_kinds(markup, {LabelKind.SPAN: self.spans.stored_as})
        # Two labels on one extent may have become one span.
        relations = [each for each in mapped.relations if each.head != each.tail]
        mapped = Markup(mapped.spans, relations, mapped.categories)
        before, after = _marks_on_spans(markup), _marks_on_spans(mapped)
        for kind, count in before.items():
            self._report.note(kind, place, count - after[kind])
        return mapped

    def _map_layers(self, markup: Markup, place: Place) -> Markup:
        of_kind, marks = self.of_kind, layer_marks(markup)
        left_out = sum(of_kind[kind].count(names, place) for kind, names in marks.items())
        self._report.note(Kind.LAYER_LABEL_DROPPED, place, left_out)
        changed = {kind: of_kind[kind].stored_as for kind in marks if of_kind[kind].changes_labels}
        return _map_some_kinds(markup, changed) if changed else markup

    def apply_to_suggestions(self, given: Sequence[Suggestion], place: Place) -> list[Suggestion]:
        left_out = self.spans.count([each.label for each in given], place)
        self._report.note(Kind.LABEL_DROPPED, place, left_out)
        stored_as = self.spans.stored_as
        return [
            each._replace(label=stored_as[each.label]) for each in given if each.label in stored_as
        ]

    def resolve(self, markup: Markup) -> Markup:
        """Put targets in place of the merged labels that `apply` kept."""
        if not self._labels.retired:
            return markup
        merged = {kind: each.counts_as for kind, each in self.of_kind.items() if each.merged_ids}
        return _map_some_kinds(markup, merged) if merged else markup

    def resolve_suggestions(self, given: Sequence[Candidate]) -> Sequence[Candidate]:
        return map_candidates(given, self.spans.counts_as)

    def request_key(self, name: str, key: str, place: Place) -> None:
        if target := self.spans.learn(name, place):
            keys = self.requested_keys.setdefault(LabelName(LabelKind.SPAN, target), [])
            keys += [key] * (key not in keys)

    def file_labels(self) -> Iterator[tuple[LabelKind, str, str]]:
        """The kind, name and target of each of the files' labels. Those of spans come first."""
        for kind, mapping in self.of_kind.items():
            yield from ((kind, name, target) for name, target in mapping.targets.items())

    @property
    def new_labels(self) -> dict[LabelName, Place]:
        """Each target that the project lacks, and where the files first have it."""
        new: dict[LabelName, Place] = {}
        for kind, name, target in self.file_labels():
            if self.of_kind[kind].is_new(target):
                new.setdefault(LabelName(kind, target), self.of_kind[kind].first_places[name])
        return new

    def refuse_new_labels(self) -> None:
        """Raise a `UserError` if there are any."""
        for (kind, name), place in self.new_labels.items():
            raise (
                _layer_is_off(kind, place)
                if kind != LabelKind.SPAN and not self._labels.of_kind[kind]
                else self._unknown_label(kind, name, place)
            )

    def _unknown_label(self, kind: LabelKind, first: str, place: Place) -> UserError:
        ours = ", ".join(self._labels.ids_by_kind[kind]) or "-"
        all_new = ", ".join(label.name for label in self.new_labels if label.kind == kind)
        en, zh = KIND_NAMES[kind]
        return place.error(
            f"The {en} “{first}” is unknown. The project has: {ours}. Create these labels, or map "
            f"them to the project's (--create or --map on the command line): {all_new}.",
            f"{zh}“{first}”不存在。项目现有{zh}：{ours}。请新建这些标签，或把它们对应到现有标签"
            f"（命令行中用 --create 或 --map）：{all_new}。",
        )


def _layer_is_off(kind: LabelKind, place: Place) -> UserError:
    en, zh = LAYER_NAMES[LAYER_OF_KIND[kind]]
    return place.error(
        f"This record has {en}, which the project does not use. Turn the layer on, or leave it "
        "out (--create or --layers on the command line).",
        f"这条记录含有{zh}，而本项目未启用该标注层。请启用它，或不导入该层"
        "（命令行中用 --create 或 --layers）。",
    )


def _map_some_kinds(markup: Markup, mappings: Mapping[LabelKind, Mapping[str, str]]) -> Markup:
    unchanged = {label: label for label in markup.labels()}
    return markup.map_kinds({kind: mappings.get(kind, unchanged) for kind in LabelKind})


def _marks_on_spans(markup: Markup) -> dict[Kind, int]:
    return {
        Kind.ATTRIBUTES_LEFT_OUT: sum(len(span.attributes) for span in markup.spans),
        Kind.CODES_LEFT_OUT: sum(len(span.codes) for span in markup.spans),
        Kind.RELATIONS_LEFT_OUT: len(markup.relations),
    }
