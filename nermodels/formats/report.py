"""Counts and locates all that reading or writing repaired or left out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from itertools import groupby
from pathlib import PurePath
from typing import Literal, NamedTuple

from nermodels.messages import Message, UserError

Unit = Literal["line", "row", "record"]
_UNITS_ZH = {"line": "行", "row": "行", "record": "条"}
#: Past this many of one kind, a report counts without locating, so that memory stays flat.
PLACES_KEPT = 10_000
PLACES_SHOWN = 5


class Place(NamedTuple):
    file: str = ""
    number: int = 0
    unit: Unit = "line"

    @classmethod
    def of_record(cls, number: int) -> Place:
        """Of a record that is being written, counted from 1."""
        return cls("", number, "record")

    @property
    def message(self) -> Message:
        return _located(self.file, str(self.number or ""), self.unit)

    @property
    def document(self) -> str:
        """A `meta["document"]` for the records of the document that starts here."""
        return f"{_base_name(self.file)}:{self.number}"

    def error(self, en: str, zh: str) -> UserError:
        return UserError(*_explained(self.message, Message(en, zh)))


@lru_cache(maxsize=16)  # each row of a table asks
def _base_name(file: str) -> str:
    return PurePath(file).name


def _located(file: str, numbers: str, unit: Unit) -> Message:
    if not numbers:
        return Message(file, file)
    en, zh = f"{unit} {numbers}", f"第 {numbers} {_UNITS_ZH[unit]}"
    return Message(f"{file}, {en}", f"{file} {zh}") if file else Message(en, zh)


def _explained(place: Message, detail: Message) -> Message:
    return Message(f"{place.en}: {detail.en}", f"{place.zh}：{detail.zh}")


class Kind(Enum):
    """What can happen to part of a file. The value says it to the user."""

    NESTED = Message(
        "Nested or overlapping spans left out; the outer, longer one was kept",
        "嵌套或重叠的标注已略去，保留了较长的外层标注",
    )
    ATTRIBUTES_LEFT_OUT = Message(
        "Attributes left out, with their layer or their span", "属性已随其标注层或所在的标注略去"
    )
    CODES_LEFT_OUT = Message(
        "Codes left out, with their layer or their span", "编码已随其标注层或所在的标注略去"
    )
    RELATIONS_LEFT_OUT = Message(
        "Relations left out, with their layer or one of their spans",
        "关系已随其标注层或一端的标注略去",
    )
    CATEGORIES_LEFT_OUT = Message(
        "Categories of sentences left out, with their layer", "句子类别已随其标注层略去"
    )
    SUGGESTED_LAYERS = Message(
        "Attributes, codes, relations and categories of predictions or unfinished records, left "
        "out: a suggestion is a plain span",
        "预测结果或未标完的记录中的属性、编码、关系和类别已略去：建议只包含位置和标签",
    )
    SELF_RELATION = Message("Relations from a span to itself, left out", "两端相同的关系已略去")
    REPEATED_RELATION = Message("Relations given twice, kept once", "重复的关系只保留了一次")
    RENAMED_ATTRIBUTE = Message(
        "Attributes with “=” in their name, which became “＝”", "属性名中的“=”已改为“＝”"
    )
    REPEATED_SPAN = Message("Spans given twice, kept once", "重复的标注只保留了一次")
    EMPTY_SPAN = Message("Spans with no text or no label, left out", "没有文字或标签的标注已略去")
    SHIFTED = Message(
        "Spans whose offsets were corrected to match the words that they quote",
        "标注的位置已按其引用的文字校正",
    )
    FROM_UTF16 = Message(
        "Spans after an emoji or a rare character, placed as doccano counts: in UTF-16 units",
        "位于表情符号或生僻字之后的标注，已按 doccano 的计数方式（UTF-16 单元）定位",
    )
    MISQUOTED = Message(
        "Spans that miss their words, left out. Each one's document is read as not labelled, with "
        "its other spans as suggestions. To keep those as labels, correct the span or choose "
        "“Leave out faulty records” (--skip-faulty)",
        "与引用文字不符的标注已略去。所在文档按“未标注”读入，其余标注仅作为建议。"
        "如要保留为正式标注，请改正该标注，或选择“跳过有错误的记录”（--skip-faulty）",
    )
    POSITION_DIGITS = Message(
        "Files whose digit after each character, its place in a word, was taken off",
        "每个字后面表示词内位置的数字已去除的文件",
    )
    OTHER_TAGS = Message(
        "Files with a further column of tags, which was not read", "另有一列标记未读入的文件"
    )
    SPAN_FIELD = Message(
        "Fields of a span that cannot be read, left out", "标注中无法识别的字段已略去"
    )
    JOINED = Message(
        "Discontinuous spans broken only by white space, joined", "仅被空白隔开的不连续标注已合并"
    )
    DISCONTINUOUS = Message("Discontinuous spans left out", "不连续的标注已略去")
    STRAY_TAG = Message(
        "Tags that continue no span, such as I- with no B-; each starts a span",
        "前面没有 B- 的 I-、M-、E- 标记，已作为实体的开头",
    )
    UNCLOSED = Message("Unclosed marks, kept as text", "未闭合的标记已按普通文字保留")
    RELATION = Message(
        "Events, and relations of a shape that cannot be read, left out",
        "事件以及无法识别的关系已略去",
    )
    CODE_SYSTEM = Message(
        "Codes whose database's name, before the colon, was left out",
        "编码中冒号前的数据库名已略去",
    )
    UNREAD_RULE = Message(
        "Lines of annotation.conf that are about events or cannot be read, passed over",
        "annotation.conf 中关于事件的行以及无法识别的行已跳过",
    )
    OTHER_ANNOTATION = Message(
        "Notes, drafts and other annotations that fit no layer, left out",
        "备注、草稿等不属于任何标注层的内容已略去",
    )
    UNFINISHED = Message(
        "Records that nobody finished labelling, read as not labelled",
        "尚未标完的记录，按“未标注”读入",
    )
    NOT_DATA = Message("Titles, headers and comment lines passed over", "标题、表头和注释行已跳过")
    NO_TEXT = Message("Records with no text, left out", "没有文字的记录已略去")
    FAULTY = Message("Faulty records left out", "有错误的记录已略去")
    UNREAD_FIELD = Message(
        "Fields of an unknown shape, kept as metadata and not read as spans",
        "无法识别的字段已存为元数据，未作为标注读入",
    )
    OTHER_FILE = Message("Files that hold no corpus, passed over", "不含语料的文件已跳过")
    HTML = Message("Texts from which HTML was stripped", "已去除 HTML 的文本")
    MASKED = Message("Phone and ID-card numbers masked", "已遮盖的电话号码和身份证号")
    UNMASKED = Message(
        "Phone and ID-card numbers not masked, since their texts have categories and so count as "
        "labelled. If the categories are only metadata, leave that layer out (--layers)",
        "电话号码和身份证号未遮盖：所在文本带有类别，视为已标注。如果类别只是元数据，"
        "请不要导入这一标注层（--layers）",
    )
    DUPLICATE = Message("Duplicate documents left out", "重复的文档已略去")
    KNOWN = Message(
        "Records that the project already has, not added again", "项目中已有的记录，未重复添加"
    )
    RELABELLED = Message(
        "Known texts, stored once, to which this adds one more annotation",
        "文本已存在，只保存一次，本条作为它的另一份标注",
    )
    SPLIT_OVERLAP = Message(
        "Texts that occur in more than one of train, dev and test",
        "同时出现在训练集、验证集、测试集中不止一处的文本",
    )
    LEAK = Message(
        "Records left out so that no text is in more than one of train, dev and test",
        "为避免同一文本同时出现在训练集、验证集、测试集中而略去的记录",
    )
    LABEL_DROPPED = Message("Spans of labels that you chose to leave out", "所选不导入的标签的标注")
    LAYER_LABEL_DROPPED = Message(
        "Attributes, relations and categories that you chose to leave out",
        "所选不导入的属性、关系和类别",
    )
    UNKNOWN_CODE = Message(
        "Codes that the project's terminology lacks, kept as they are",
        "项目的术语集中没有的编码，已原样保留",
    )
    UNLABELLED_LEFT_OUT = Message(
        "Records that are not labelled, left out: this format would show them as having no entity",
        "未标注的记录已略去：此格式会把它们写成“没有实体”",
    )
    READS_BACK_OTHERWISE = Message(
        "Records for which this format cannot tell having no entity from not being labelled",
        "此格式无法区分“没有实体”和“未标注”的记录",
    )
    UNWRITABLE = Message(
        "Records that this format cannot hold, left out; JSONL holds them all",
        "此格式无法表示的记录已略去；JSONL 可以完整保存",
    )
    CHANGED_TEXT = Message(
        "Records whose white space this format cannot hold exactly; JSONL holds it",
        "此格式无法原样保存其中空白字符的记录；JSONL 可以完整保存",
    )
    CHANGED_LABEL = Message(
        "Spans whose label has white space, written with underscores", "标签中的空白已写成下划线"
    )
    SUGGESTIONS_LEFT_OUT = Message(
        "Records whose suggestions this format cannot hold", "此格式无法保存其中建议的记录"
    )
    NESTED_UNWRITTEN = Message(
        "Nested or overlapping spans that this format cannot hold, left out; the outer, longer one "
        "was kept. JSONL holds them all",
        "此格式无法保存嵌套或重叠的标注，已略去，保留了较长的外层标注；JSONL 可以完整保存",
    )
    CROSSING_UNWRITTEN = Message(
        "Spans that cross an earlier one or nest too deeply for this format, left out; JSONL holds "
        "them all",
        "此格式无法保存交叉或嵌套过深的标注，已略去，保留了靠前的标注；JSONL 可以完整保存",
    )
    LABELS_UNWRITTEN = Message(
        "Spans of labels that were not chosen, left out with their attributes, codes and relations",
        "未选中的标签的标注，已连同其属性、编码和关系一起略去",
    )
    CHANGED_CELL = Message(
        "Records with a cell that Excel would run as a formula, which now starts with ', or with a "
        "backslash that Neo4j would misread, which is now followed by a space",
        "有单元格被改动的记录：会被 Excel 当作公式的，前面加了 '；会被 Neo4j 误读的反斜杠，"
        "后面加了空格",
    )
    ATTRIBUTES_UNWRITTEN = Message(
        "Attributes that this format cannot hold, left out; JSONL holds them",
        "此格式无法保存的属性已略去；JSONL 可以完整保存",
    )
    CODES_UNWRITTEN = Message(
        "Codes that this format cannot hold, left out; JSONL holds them",
        "此格式无法保存的术语编码已略去；JSONL 可以完整保存",
    )
    RELATIONS_UNWRITTEN = Message(
        "Relations that this format cannot hold, left out; JSONL holds them",
        "此格式无法保存的关系已略去；JSONL 可以完整保存",
    )
    CATEGORIES_UNWRITTEN = Message(
        "Categories of sentences that this format cannot hold, left out; JSONL holds them",
        "此格式无法保存的句子类别已略去；JSONL 可以完整保存",
    )


@dataclass
class Report:
    counts: Counter[Kind] = field(default_factory=Counter)
    places: dict[Kind, list[tuple[Place, Message | None]]] = field(default_factory=dict)

    def note(self, kind: Kind, place: Place, count: int = 1, detail: Message | None = None) -> None:
        if not count:
            return
        self.counts[kind] += count
        places = self.places.setdefault(kind, [])
        if len(places) < PLACES_KEPT and (not places or places[-1] != (place, detail)):
            places.append((place, detail))

    def include(self, other: Report, file: str) -> None:
        """Add what a writer noted about one of several files."""
        self.counts += other.counts
        for kind, places in other.places.items():
            named = [(place._replace(file=file), detail) for place, detail in places]
            self.places[kind] = (self.places.get(kind, []) + named)[:PLACES_KEPT]

    def where(self, kind: Kind) -> list[Message]:
        return [
            _explained(place.message, detail) if detail else place.message
            for place, detail in self.places[kind]
        ]

    def first_places(self, kind: Kind) -> Message:
        """The first few, with each file named once: "a.ann, line 3, 8; b.ann, line 1"."""
        places = self.places[kind]
        said = []
        for (file, unit, detail), group in groupby(
            places[:PLACES_SHOWN], key=lambda each: (each[0].file, each[0].unit, each[1])
        ):
            numbers = ", ".join(str(place.number) for place, _ in group if place.number)
            place = _located(file, numbers, unit)
            said.append(_explained(place, detail) if detail else place)
        more = " …" * (len(places) > PLACES_SHOWN)
        return Message("; ".join(m.en for m in said) + more, "；".join(m.zh for m in said) + more)

    def lines(self) -> Iterator[str]:
        """One line of English for each kind."""
        for kind, count in self.counts.items():
            yield note_line(kind.value.en, count, self.first_places(kind).en)


def note_line(what: str, count: int, places: str) -> str:
    return f"{what}: {count:,} ({places})"
