"""A data card as the Markdown page that a release holds, in Chinese and English."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from annotator.exchange.wording import LAYER_NAMES
from nermodels.layers import LAYER_OF_KIND, SWITCH_NAMES, LabelKind, Layer
from nermodels.metrics.text import percent


def _escaped(value: Any) -> str:
    """A user's text as Markdown that shows just that text."""
    if isinstance(value, int):
        return f"{value:,}"
    return re.sub(r"([\\`*_<>\[\]|#&])", r"\\\1", " ".join(str(value).split()))


def _table(header: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    lines = [header, ["---"] * len(header), *(map(_escaped, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _score(value: float | None, interval: Sequence[float] | None) -> str:
    if value is None:
        return "无定义 not defined"
    return percent(value) + (f" ({'–'.join(map(percent, interval))})" if interval else "")


_APPLIES = "适用于 Applies to"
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


def _shown_names(label: Mapping[str, Any]) -> str:
    return " ".join(dict.fromkeys([label["name_zh"], label["name_en"]]))


def _layer_title(layer: str) -> str:
    en, zh = LAYER_NAMES[Layer(layer)]
    return f"{zh} {en.capitalize()}"


def _applies_to(label: Mapping[str, Any]) -> str:
    if label["kind"] == LabelKind.CATEGORY:
        return "句子 Sentences"
    ends = label["applies_to"] if label["pairs"] is None else map(" → ".join, label["pairs"])
    return "全部 All" if ends is None else ", ".join(ends) or "-"


def _layer_sections(card: Mapping[str, Any]) -> Iterator[str]:
    if not card["layers"]:
        return
    yield "## 标注层 Layers"
    yield _table(
        ["标注层 Layer", "数量 Marks", "句子 Sentences"],
        ((_layer_title(row["layer"]), row["marks"], row["sentences"]) for row in card["layers"]),
    )
    for kind, layer in LAYER_OF_KIND.items():
        labels = [label for label in card["layer_labels"] if label["kind"] == kind]
        if not labels or layer == Layer.NESTING:
            continue
        yield f"### {_layer_title(layer)}"
        if kind in SWITCH_NAMES:
            terminology = card["terminology"] or {"name": "无 None"}
            rows = ("术语集 Terminology", terminology["name"]), (_APPLIES, _applies_to(labels[0]))
            yield _table(["", ""], rows)
            continue
        if layer == Layer.CATEGORIES:
            yield (
                "一句可有多个类别。A sentence may have several."
                if card["several_categories"]
                else "每句一个类别。A sentence has one."
            )
        yield _table(
            ["标签 Label", "名称 Name", "数量 Marks", _APPLIES, "定义 Definition", "示例 Examples"],
            (
                (
                    label["name"],
                    _shown_names(label) + " (默认 default)" * label["is_default"],
                    label["marks"],
                    _applies_to(label),
                    label["definition"],
                    " ".join(label["examples"]),
                )
                for label in labels
            ),
        )


def _layer_agreement(layers: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    if not layers:
        return
    yield (
        "属性、编码和关系只在两人都标出的实体上比较。"
        "Attributes, codes and relations are compared only on the spans that both people marked."
    )
    yield _table(
        ["标注层 Layer", "句子 Sentences", "F1", "Cohen κ"],
        (
            (
                _layer_title(each["layer"]),
                each["sentences"],
                _score(each["f1"], each["interval"]),
                "-" if each["kappa"] is None else f"{each['kappa']:.2f}",
            )
            for each in layers
        ),
    )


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
            _shown_names(label),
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
        (
            _PAIRS[name],
            each["sentences"],
            *(
                _score(each[f"{kind}_f1"], each[f"{kind}_interval"])
                for kind in ("exact", "boundary")
            ),
        )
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
        *_layer_sections(card),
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
        *_layer_agreement(card["layer_agreement"]),
        f"## 标注规范 Guidelines (v{card['guidelines_version']})",
        "\n".join(f"    {line}" for line in card["guidelines"].splitlines()) or "-",
    ]
    return "\n\n".join(sections) + "\n"
