"""Two people's work side by side, as one HTML file that needs nothing else."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape
from itertools import permutations

from nermodels.facts import Fact, FactKind
from nermodels.markup import Markup
from nermodels.messages import Message
from nermodels.metrics.counts import ratio
from nermodels.metrics.intervals import Interval
from nermodels.metrics.text import percent, percent_range
from nermodels.metrics.unknown import NO_NAMES, Names, name_of, without_unknown
from nermodels.quality.agreement import compare_items
from nermodels.quality.differences import Difference, Kind, compare_readings
from nermodels.quality.disputes import Dispute, find_disputes
from nermodels.quality.items import Item
from nermodels.quality.layer_agreement import measure_layers
from nermodels.quality.resampling import Estimate
from nermodels.quality.span_table import SpanAgreement, SpanTable
from nermodels.spans import Span, flatten

KIND_NAMES: dict[Kind, Message] = {
    "agreed": Message("agreed", "一致"),
    "label": Message("label", "标签不同"),
    "boundary": Message("boundary", "边界不同"),
    "missing": Message("the other missed it", "另一人未标"),
}
LAYER_NAMES = {
    FactKind.ATTRIBUTE: Message("Attributes", "属性"),
    FactKind.CODE: Message("Codes", "编码"),
    FactKind.RELATION: Message("Relations", "关系"),
    FactKind.CATEGORY: Message("Categories", "类别"),
}
STYLE = """
body{font:16px/1.6 system-ui,"Noto Sans CJK SC","Microsoft YaHei",sans-serif;color:#26221d;
background:#faf7f0;max-width:62rem;margin:2rem auto;padding:0 1rem}
table{border-collapse:collapse}td,th{padding:.2rem .8rem;text-align:left;vertical-align:baseline}
.scores td{text-align:right}.scores tr,section{border-top:1px solid #ddd5c4}
section{padding:.6rem 0;content-visibility:auto}section th{font-weight:400;color:#6b6357;width:7rem}
section td{white-space:pre-wrap}mark{border-radius:3px;padding:0 2px}
small{margin-left:.3em;color:#554}
.agreed{background:#dfeedd}.label{background:#f8d3cb}.boundary{background:#fae7b0}
.missing{background:#d5e5f6}
"""


def pair_to_html[L: (str, int)](
    items: Sequence[Item[L]],
    first: str,
    second: str,
    *,
    language: str = "en",
    label_names: Mapping[L, str] | None = None,
    names: Names = NO_NAMES,
    scope: str = "",
) -> Iterator[str]:
    """`label_names` are shown, and `names` are the schema's, for labels that are given by id.

    `scope` is a sentence that says which of their work this is, if not all of it.
    """

    def say(en: str, zh: str) -> str:
        return escape(Message(en, zh).in_language(language))

    items = [
        replace(item, readings={name: item.readings[name] for name in (first, second)})
        for item in items
        if first in item.readings and second in item.readings
    ]
    shared = [(item.text, _comparable(item, names)) for item in items]
    # F1 and its interval are measured as in every other agreement figure, so that they match.
    compared = compare_items(items, names)
    table = SpanTable(compared.comparisons)
    shown = {
        label: (label_names or {}).get(label) or str(label) for label in compared.labels.values()
    }
    marked = [Counter(s.label for _, sides in shared for s in sides[n].spans) for n in (0, 1)]
    title = say(f"Agreement of {first} and {second}", f"{first} 与 {second} 的一致性")
    summary = say(
        f"Sentences that both labelled: {len(shared):,}. Precision is the share of {second}'s "
        f"spans that {first} also marked, with the same offsets and label; recall is the reverse. "
        "The last two columns count their spans.",
        f"两人都标注的句子：{len(shared):,} 句。精确率是 {second} 的片段中 {first} 也"
        "以相同位置和标签标出的比例；召回率反之。最后两列是各人的片段数。",
    )
    headings = [say("Label", "标签"), say("Precision", "精确率"), say("Recall", "召回率"), "F1"]
    headings += [say("95% interval", "95% 区间"), escape(first), escape(second)]
    yield (
        f'<!doctype html><html lang="{say("en", "zh-Hans")}"><meta charset="utf-8">'
        f"<title>{title}</title><style>{STYLE}</style><h1>{title}</h1><p>{summary}</p>"
        f"<p>{escape(scope)}</p>"
        f'<table class="scores"><tr><th>{"<th>".join(headings)}'
    )

    by_label = {compared.labels[number]: each for number, each in table.by_label().items()}
    rows = [
        (escape(shown[label]), agreement, marked[0][label], marked[1][label])
        for label, agreement in by_label.items()
    ]
    rows.append((say("All", "全部"), table.overall(), marked[0].total(), marked[1].total()))
    for name, agreement, of_first, of_second in rows:
        cells = _score_cells(agreement, of_first, of_second, say("not defined", "无定义"))
        yield f"<tr><th>{name}<td>{'<td>'.join(cells)}"
    yield "</table>"
    named = {number: name_of(label, names) for number, label in compared.labels.items()}
    for layer in measure_layers(compared.comparisons, person=int, label=int, names=named):
        headings = [say(*LAYER_NAMES[layer.layer]), "F1", say("95% interval", "95% 区间")]
        yield f'<p><table class="scores"><tr><th>{"<th>".join(headings)}'
        figures: list[tuple[str, Estimate]] = [
            (escape(shown[compared.labels[n]]), a.f1) for n, a in layer.by_label.items()
        ]
        for name, f1 in [*figures, (say("All", "全部"), layer.overall.f1)]:
            yield f"<tr><th>{name}<td>{percent(f1.value)}<td>{_range(f1.interval)}"
        yield "</table>"
    kinds = {kind: say(*name) for kind, name in KIND_NAMES.items()}
    legend = " ".join(f'<mark class="{kind}">{name}</mark>' for kind, name in kinds.items())
    yield f"<p>{legend}</p>"

    sections = defaultdict(list)
    for text, sides in shared:
        differences = compare_readings(sides)
        disputes = find_disputes(sides, names=names)
        sections[not disputes].append((text, differences, disputes))
    for agreed, heading in enumerate([say("Disagreements", "有分歧"), say("Agreed", "一致")]):
        yield f"<h2>{heading} ({len(sections[bool(agreed)]):,})</h2>"
        for text, differences, disputes in sections[bool(agreed)]:
            lines = (
                f"<tr><th>{escape(name)}<td>" + "".join(_marked(text, line, kinds, shown))
                for side, name in enumerate((first, second))
                for line in _lines(differences, side)
            )
            others = (
                f"<tr><th>{say(*LAYER_NAMES[dispute.layer])}<td>"
                + escape(_options(text, dispute, (first, second), shown))
                for dispute in disputes
                if dispute.layer != FactKind.SPAN
            )
            yield f"<section><table>{''.join(lines)}{''.join(others)}</table></section>\n"


def _comparable[L: (str, int)](item: Item[L], names: Names) -> list[Markup[L]]:
    unknown = {label for person in item.readings for label in item.unknown_to(person)}
    return [
        without_unknown(markup, unknown, beside=other, names=names)
        for markup, other in permutations(item.readings.values())
    ]


def _options[L: (str, int)](
    text: str, dispute: Dispute[L], people: Sequence[str], shown: Mapping[L, str]
) -> str:
    """A line for each person, with their side of a dispute above the spans."""

    def describe(fact: Fact[L]) -> str:
        terms = " → ".join(text[span.start : span.end] for span in fact.rests_on)
        return f"{terms} {fact.code if fact.label is None else shown[fact.label]}".strip()

    return "\n".join(
        f"{person}: {', '.join(sorted(map(describe, option or ()))) or '—'}"
        for person, option in zip(people, dispute.options, strict=True)
    )


def _range(interval: Interval | None) -> str:
    return percent_range(interval).replace(" to ", "–")


def _score_cells(
    agreement: SpanAgreement, of_first: int, of_second: int, not_defined: str
) -> list[str]:
    """Precision, recall, F1, its interval, and how many spans each person marked."""
    f1 = agreement.exact
    matching = round((f1.value or 0) * agreement.spans / 2)
    shares = ratio(matching, of_second), ratio(matching, of_first), f1.value
    return [
        *(not_defined if share is None else percent(share) for share in shares),
        _range(f1.interval),
        f"{of_first:,}",
        f"{of_second:,}",
    ]


def _lines[L: (str, int)](
    differences: Sequence[Difference[L]], side: int
) -> list[dict[Span[L], Kind]]:
    """One person's spans with the kind of each. A span inside another goes on a further line."""
    kinds = {span: each.kind for each in differences for span in each.readings[side]}
    lines: list[dict[Span[L], Kind]] = []
    while kinds or not lines:
        lines.append({span: kinds.pop(span) for span in flatten(kinds)})
    return lines


def _marked[L: (str, int)](
    text: str, line: Mapping[Span[L], Kind], kind_names: Mapping[Kind, str], shown: Mapping[L, str]
) -> Iterator[str]:
    at = 0
    for span, kind in line.items():
        note = "" if kind == "agreed" else f" · {kind_names[kind]}"
        yield f'{escape(text[at : span.start])}<mark class="{kind}">'
        yield escape(text[span.start : span.end])
        yield f"<small>{escape(shown[span.label])}{note}</small></mark>"
        at = span.end
    yield escape(text[at:])
