"""Two people's work side by side, as one HTML file that needs nothing else."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape

from nermodels.messages import Message
from nermodels.metrics.evaluation import evaluate
from nermodels.metrics.text import percent, percent_range
from nermodels.quality.agreement import measure_items
from nermodels.quality.differences import Difference, Kind, compare_readings
from nermodels.quality.items import Item
from nermodels.records import Record

KIND_NAMES: dict[Kind, Message] = {
    "agreed": Message("agreed", "一致"),
    "label": Message("label", "标签不同"),
    "boundary": Message("boundary", "边界不同"),
    "missing": Message("the other missed it", "另一人未标"),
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


def pair_to_html(
    items: Sequence[Item],
    first: str,
    second: str,
    *,
    language: str = "en",
    label_names: Mapping[str, str] | None = None,
    scope: str = "",
) -> Iterator[str]:
    """`scope` is a sentence that says which of their work this is, if not all of it."""

    def say(en: str, zh: str) -> str:
        return escape(Message(en, zh).in_language(language))

    shown = defaultdict(str, label_names or {})
    items = [
        replace(item, readings={name: item.readings[name] for name in (first, second)})
        for item in items
        if first in item.readings and second in item.readings
    ]
    shared = [
        (
            item.text,
            [
                [s for s in item.readings[name] if s.label not in item.unknown_labels]
                for name in (first, second)
            ],
        )
        for item in items
    ]
    scores = evaluate(
        [Record(text, sides[0]) for text, sides in shared],
        [sides[1] for _, sides in shared],
        examples=0,
    )
    # F1 and its interval are measured as in every other agreement figure, so that they match.
    agreement = measure_items(items)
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
    rows = [
        (escape(shown[label] or label), score, agreement.by_label[label].exact)
        for label, score in scores.by_label.items()
    ]
    for name, score, f1 in [*rows, (say("All", "全部"), scores.overall, agreement.overall.exact)]:
        figures = [
            say("not defined", "无定义") if share is None else percent(share)
            for share in (score.precision, score.recall, f1.value)
        ]
        interval = percent_range(f1.interval).replace(" to ", "–")
        yield f"<tr><th>{name}<td>{'<td>'.join(figures)}<td>{interval}"
        yield f"<td>{score.correct + score.missed:,}<td>{score.correct + score.spurious:,}"
    names = {kind: say(*name) for kind, name in KIND_NAMES.items()}
    legend = " ".join(f'<mark class="{kind}">{name}</mark>' for kind, name in names.items())
    yield f"</table><p>{legend}</p>"

    sections = defaultdict(list)
    for text, sides in shared:
        differences = compare_readings(sides)
        sections[all(d.kind == "agreed" for d in differences)].append((text, differences))
    for agreed, heading in enumerate([say("Disagreements", "有分歧"), say("Agreed", "一致")]):
        yield f"<h2>{heading} ({len(sections[bool(agreed)]):,})</h2>"
        for text, differences in sections[bool(agreed)]:
            lines = (
                f"<tr><th>{escape(name)}<td>"
                + "".join(_marked(text, differences, side, names, shown))
                for side, name in enumerate((first, second))
            )
            yield f"<section><table>{''.join(lines)}</table></section>\n"


def _marked(
    text: str,
    differences: Sequence[Difference],
    side: int,
    names: dict[Kind, str],
    shown: Mapping[str, str],
) -> Iterator[str]:
    at = 0
    for difference in differences:
        note = "" if difference.kind == "agreed" else f" · {names[difference.kind]}"
        for start, end, label in difference.readings[side]:
            yield f'{escape(text[at:start])}<mark class="{difference.kind}">'
            yield escape(text[start:end])
            yield f"<small>{escape(shown[label] or label)}{note}</small></mark>"
            at = end
    yield escape(text[at:])
