"""A release's data card: what someone who is handed the corpus needs to know of it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.utils import timezone

from annotator.corpus.reading import scan
from annotator.exchange.exporting.selection import Selected
from annotator.labelling.models import Annotation
from nermodels.metrics.text import percent
from nermodels.records import Record

#: Format 1 has no intervals, and its agreement includes answers that were revised after feedback.
CARD_FORMAT = 2


def make_card(
    name: str, selected: Selected, parts: Mapping[str, Sequence[Record]]
) -> dict[str, Any]:
    """It writes nothing to the database, so it can be made inside a release's snapshot."""
    project = selected.project
    records = {record.id: record for part in parts.values() for record in part}
    by_label = Counter(span.label for record in records.values() for span in record.spans or ())
    sentences: Counter[str] = Counter()
    spans: Counter[str] = Counter()
    for pk, source in scan(selected.sentences(), "document__source", size=20_000):
        if pk in records:
            sentences[source] += 1
            spans[source] += len(records[pk].spans or ())
    counts = selected.counts()
    fields = ("name", "name_en", "name_zh", "definition", "examples")
    return {
        "format": CARD_FORMAT,
        "name": name,
        "project": project.name,
        "created_at": timezone.now().isoformat(timespec="seconds"),
        "selection": asdict(selected.selection),
        "sentences": len(records),
        "spans": by_label.total(),
        "unresolved": counts["unresolved"],
        "unlabelled": counts["unlabelled"],
        "before_a_label": sum(bool(record.unknown_labels) for record in records.values()),
        "parts": {part: len(members) for part, members in parts.items()},
        "labels": [
            {**{field: getattr(label, field) for field in fields}, "spans": by_label[label.name]}
            for label in selected.labels.active
            if label.name in selected.label_names
        ],
        "sources": [
            {"name": source, "sentences": count, "spans": spans[source]}
            for source, count in sentences.most_common()
        ],
        "assistance": _assistance(selected, set(records)),
        "agreement": _agreement(selected),
        "guidelines": project.guidelines,
        "guidelines_version": project.guidelines_version,
    }


def _assistance(selected: Selected, ids: set[Any]) -> dict[str, int]:
    """A sentence counts as assisted if anyone who labelled it was shown a suggestion."""
    rows = Annotation.objects.of(selected.project).filter(is_check=False)
    assisted, in_editor = set(), set()
    for _, sentence, suggested, save_id in scan(
        rows, "sentence", "suggested", "save_id", size=20_000
    ):
        if suggested:
            assisted.add(sentence)
        if suggested is not None or save_id is not None:
            in_editor.add(sentence)
    return {
        "assisted": len(ids & assisted),
        "unassisted": len(ids & in_editor - assisted),
        "imported": len(ids - in_editor),
    }


def _agreement(selected: Selected) -> dict[str, Any]:
    # These load NumPy, which only a release needs here.
    from annotator.review.comparing import current_comparisons
    from nermodels.quality.agreement import SpanTable
    from nermodels.quality.comparisons import ASSISTANCE

    latest = current_comparisons(selected.project).select()
    parts = {"all": latest}
    parts.update((name, latest.select(assistance=name)) for name in ASSISTANCE)
    totals = {name: SpanTable(part).overall() for name, part in parts.items()}
    return {
        name: {
            "sentences": each.sentences,
            "exact_f1": each.exact.value,
            "exact_interval": each.exact.interval,
            "boundary_f1": each.boundary.value,
            "boundary_interval": each.boundary.interval,
        }
        for name, each in totals.items()
        if each.sentences or name == "all"
    }


def _plain(value: Any) -> str:
    """A user's text as Markdown that shows just that text."""
    if isinstance(value, int):
        return f"{value:,}"
    return re.sub(r"([\\`*_<>\[\]|#&])", r"\\\1", " ".join(str(value).split()))


def _table(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    lines = [header, ["---"] * len(header), *(map(_plain, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _score(figures: Mapping[str, Any], kind: str) -> str:
    value, interval = figures[f"{kind}_f1"], figures.get(f"{kind}_interval")
    if value is None:
        return "无定义 not defined"
    return percent(value) + (f" ({'–'.join(map(percent, interval))})" if interval else "")


_HOW_LABELLED = {
    "assisted": "有建议 With suggestions",
    "unassisted": "无建议 Without suggestions",
    "imported": "导入，方式未知 Imported; how is not known",
}
_PAIRS = {
    "all": "全部 All",
    "unassisted": "两人都未看建议 Neither saw suggestions",
    "mixed": "两人看到的建议不同 They had different help",
    "assisted": "两人看到相同的建议 Both saw the same suggestions",
}


def card_to_markdown(card: dict[str, Any]) -> str:
    total = card["sentences"]
    chosen = ", ".join(f"{key}={value}" for key, value in card["selection"].items() if value)
    facts = [
        ("发布时间 Released", card["created_at"]),
        ("句子 Sentences", total),
        ("实体 Entities", card["spans"]),
        *card["parts"].items(),
        ("未收录：尚未定稿 Left out: unresolved", card["unresolved"]),
        ("未收录：未标注 Left out: not labelled", card["unlabelled"]),
        (
            "早于某个标签，未按它标注 Accepted before one of the labels existed",
            card["before_a_label"],
        ),
        *((" ".join(note["what"][::-1]), note["count"]) for note in card["notes"]),
        ("选项 Options", chosen),
    ]
    labels = [
        (
            a["name"],
            " ".join(dict.fromkeys([a["name_zh"], a["name_en"]])),
            a["spans"],
            a["definition"],
            " ".join(a["examples"]),
        )
        for a in card["labels"]
    ]
    assistance = [
        (_HOW_LABELLED[name], n, f"{percent(n / total)}%") for name, n in card["assistance"].items()
    ]
    agreement = [
        (_PAIRS[name], each["sentences"], _score(each, "exact"), _score(each, "boundary"))
        for name, each in card["agreement"].items()
    ]
    sections = [
        f"# {_plain(card['project'])}: {_plain(card['name'])}",
        _table(["", ""], facts),
        "位置按 Unicode 码位计，不含终点。Offsets count Unicode code points, and exclude the end.",
        "## 标签 Labels",
        _table(
            ["标签 Label", "名称 Name", "实体 Entities", "定义 Definition", "示例 Examples"], labels
        ),
        "## 来源 Sources",
        _table(
            ["来源 Source", "句子 Sentences", "实体 Entities"],
            (s.values() for s in card["sources"]),
        ),
        "## 标注方式 How it was labelled",
        "人们倾向于接受看到的建议。People tend to accept the suggestions that they are shown.",
        _table(["", "句子 Sentences", "占比 Share"], assistance),
        "## 一致性 Agreement",
        "整个项目中，两两标注者之间的 micro F1 及其 95% 区间，只计入得到任何反馈之前的标注。"
        "Pairwise micro F1 with 95% intervals, over the whole project, of answers made before any "
        "feedback.",
        _table(["", "句子 Sentences", "完全一致 Exact", "边界一致 Boundary"], agreement),
        f"## 标注规范 Guidelines (v{card['guidelines_version']})",
        "\n".join(f"    {line}" for line in card["guidelines"].splitlines()) or "-",
    ]
    return "\n\n".join(sections) + "\n"
