"""The checks and repairs that follow every reader. This is the one place where reading flattens."""

from collections.abc import Collection, Iterable, Sequence, Set
from typing import Any

from msgspec.structs import replace

from nermodels.formats import limits
from nermodels.formats.offsets import check_inside
from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Kind, Place, Report
from nermodels.layers import Layer
from nermodels.markup import Relation
from nermodels.messages import UserError
from nermodels.spans import CODE_CHARACTERS, CODES_OF_A_SPAN, Span, Suggestion, flatten


def check_record(record: RawRecord, place: Place, report: Report, *, layers: Set[Layer]) -> None:
    """Refuse what cannot be stored, and leave each span once, with only these layers."""
    length = len(record.text)
    if length > limits.TEXT_CHARACTERS:
        raise UserError(
            f"The text has {length:,} characters, and the limit is {limits.TEXT_CHARACTERS:,}.",
            f"文本有 {length:,} 个字符，超过了 {limits.TEXT_CHARACTERS:,} 的上限。",
        )
    if "\0" in record.text:
        raise _null_character()
    if record.spans is not None and (
        not _are_plain(record.spans, length) or record.relations or record.categories
    ):
        _repair_markup(record, record.spans, layers, place, report)
    if record.suggestions:
        record.suggestions = _flat_suggestions(record.suggestions, length, place, report)
    if record.meta:
        _check_value(record.meta, 1)
    if record.annotator or type(record.id) is str:
        _check_value([record.annotator, record.id], 1)


def _are_plain(spans: Iterable[Span], length: int) -> bool:
    """Check each span's place and label, and tell whether they are flat, bare and in order."""
    reached, are_plain = 0, True
    for span in spans:
        start, end, label = span.start, span.end, span.label
        if not 0 <= start <= end <= length:
            check_inside(start, end, length)
        if len(label) > limits.LABEL_CHARACTERS or not label.isprintable():
            _check_label(label)
        if not (reached <= start < end and label) or span.attributes or span.codes:
            are_plain = False
        reached = end
    return are_plain


def _flat_suggestions(
    given: Sequence[Suggestion], length: int, place: Place, report: Report
) -> Sequence[Suggestion]:
    by_span = {suggestion.span: suggestion for suggestion in given}
    if _are_plain(by_span, length) and len(by_span) == len(given):
        return given
    kept = _distinct([each.span for each in given], place, report, may_nest=False)
    return [by_span[span] for span in kept]


def _repair_markup(
    record: RawRecord, given: Sequence[Span], layers: Set[Layer], place: Place, report: Report
) -> None:
    spans = _distinct(given, place, report, may_nest=Layer.NESTING in layers)
    if Layer.ATTRIBUTES not in layers:
        spans = [replace(span, attributes=frozenset()) for span in spans]
    if Layer.CODES not in layers:
        spans = [replace(span, codes=frozenset()) for span in spans]
    for span in spans:
        if span.attributes or span.codes:
            _check_layers(span)
    _note_left_out(given, spans, place, report)
    record.spans = spans
    if Layer.RELATIONS not in layers:
        report.note(Kind.RELATIONS_LEFT_OUT, place, len(record.relations))
        record.relations = ()
    elif record.relations:
        record.relations = _relations(record.relations, given, spans, place, report)
    _check_labels(record.categories, limits.CATEGORIES_OF_A_TEXT, "categories", "类别")


def _distinct(given: Sequence[Span], place: Place, report: Report, *, may_nest: bool) -> list[Span]:
    """Leave out and report empty spans. A repeated span gets what was said of any of its copies."""
    filled = [span for span in given if span.start < span.end and span.label]
    copies: dict[Span, list[Span]] = {}
    for span in filled:
        copies.setdefault(span.bare(), []).append(span)
    distinct = [each[0] if len(each) == 1 else _united(each) for each in copies.values()]
    kept = distinct if may_nest else flatten(distinct)
    report.note(Kind.EMPTY_SPAN, place, len(given) - len(filled))
    report.note(Kind.REPEATED_SPAN, place, len(filled) - len(distinct))
    report.note(Kind.NESTED, place, len(distinct) - len(kept))
    return kept


def _united(copies: Sequence[Span]) -> Span:
    return replace(
        copies[0],
        attributes=frozenset(value for span in copies for value in span.attributes),
        codes=frozenset(code for span in copies for code in span.codes),
    )


def _note_left_out(
    given: Sequence[Span], kept: Sequence[Span], place: Place, report: Report
) -> None:
    values = {(span.bare(), value) for span in given for value in span.attributes}
    codes = {(span.bare(), code) for span in given for code in span.codes}
    if values or codes:
        report.note(
            Kind.ATTRIBUTES_LEFT_OUT, place, len(values) - sum(len(s.attributes) for s in kept)
        )
        report.note(Kind.CODES_LEFT_OUT, place, len(codes) - sum(len(s.codes) for s in kept))


def _relations(
    relations: Sequence[Relation],
    given: Sequence[Span],
    kept: Sequence[Span],
    place: Place,
    report: Report,
) -> list[Relation]:
    """The relations, which index the `given` spans, as positions among the `kept` ones."""
    _check_labels([r.label for r in relations], limits.RELATIONS_OF_A_TEXT, "relations", "关系")
    positions = {span.bare(): position for position, span in enumerate(kept)}
    now = [positions.get(span.bare()) for span in given]
    joined = []
    for relation in relations:
        for end in (relation.head, relation.tail):
            if not 0 <= end < len(given):
                raise UserError(
                    f"The relation “{relation.label}” names span {end}, which is missing. Spans "
                    f"are counted from 0, and the record has {len(given)}.",
                    f"关系“{relation.label}”指向的第 {end} 号标注不存在。标注从 0 开始编号，"
                    f"这条记录共有 {len(given)} 个。",
                )
        head, tail = now[relation.head], now[relation.tail]
        if head is None or tail is None:
            report.note(Kind.RELATIONS_LEFT_OUT, place)
        elif head == tail:
            report.note(Kind.SELF_RELATION, place)
        else:
            joined.append(Relation(head, tail, relation.label))
    distinct = list(dict.fromkeys(joined))
    report.note(Kind.REPEATED_RELATION, place, len(joined) - len(distinct))
    return distinct


def _check_layers(span: Span) -> None:
    _check_labels(span.attributes, limits.ATTRIBUTES_OF_A_SPAN, "attributes on a span", "属性")
    _check_count(span.codes, CODES_OF_A_SPAN, "codes on a span", "编码")
    for code in span.codes:
        if len(code) > CODE_CHARACTERS or not code.isprintable():
            raise UserError(
                f"A code must be one line of at most {CODE_CHARACTERS} characters.",
                f"编码必须在一行之内，且不超过 {CODE_CHARACTERS} 个字符。",
            )


def _check_labels(labels: Collection[str], limit: int, en: str, zh: str) -> None:
    _check_count(labels, limit, en, zh)
    for label in labels:
        if not label:
            raise UserError(f"One of the {en} has no label.", f"有一个{zh}缺少标签。")
        _check_label(label)


def _check_count(items: Collection[str], limit: int, en: str, zh: str) -> None:
    if len(items) > limit:
        raise UserError(
            f"There are {len(items):,} {en}, and the limit is {limit:,}.",
            f"{zh}有 {len(items):,} 个，超过了 {limit:,} 个的上限。",
        )


def _check_label(label: str) -> None:
    if not limits.is_label(label):
        raise UserError(
            f"A label must be one line of at most {limits.LABEL_CHARACTERS} characters.",
            f"标签必须在一行之内，且不超过 {limits.LABEL_CHARACTERS} 个字符。",
        )


def _check_value(value: Any, depth: int) -> None:
    if isinstance(value, str):
        if "\0" in value:
            raise _null_character()
    elif isinstance(value, dict | list):
        if depth > limits.NESTING:
            raise limits.too_deep()
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            if type(item) is not str or "\0" in item:  # a call for each plain string is slow
                _check_value(item, depth + 1)


def _null_character() -> UserError:
    return UserError(
        "It holds a null character, so it is binary or damaged.",
        "其中含有空字符（NUL），是二进制内容或已损坏。",
    )
