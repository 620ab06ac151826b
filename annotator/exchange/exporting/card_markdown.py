"""A data card as the Markdown page that a release holds, in Chinese and English."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from nermodels.metrics.text import percent


def _escaped(value: Any) -> str:
    """A user's text as Markdown that shows just that text."""
    if isinstance(value, int):
        return f"{value:,}"
    return re.sub(r"([\\`*_<>\[\]|#&])", r"\\\1", " ".join(str(value).split()))


def _table(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    lines = [header, ["---"] * len(header), *(map(_escaped, row) for row in rows)]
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
            label["name"],
            " ".join(dict.fromkeys([label["name_zh"], label["name_en"]])),
            label["spans"],
            label["definition"],
            " ".join(label["examples"]),
        )
        for label in card["labels"]
    ]
    assistance = [
        (_HOW_LABELLED[name], n, f"{percent(n / total)}%") for name, n in card["assistance"].items()
    ]
    agreement = [
        (_PAIRS[name], each["sentences"], _score(each, "exact"), _score(each, "boundary"))
        for name, each in card["agreement"].items()
    ]
    sections = [
        f"# {_escaped(card['project'])}: {_escaped(card['name'])}",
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
