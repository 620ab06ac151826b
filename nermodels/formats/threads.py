"""Rows of questions and answers, from a table or JSON: which column is which, and their records."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from nermodels.formats import fields
from nermodels.formats.fields import Row
from nermodels.formats.raw import RawRecord
from nermodels.formats.report import Kind, Place
from nermodels.formats.source import Source
from nermodels.messages import UserError

# A column's name is one of the `_NAMES`, perhaps with a prefix and a suffix: 医生回复内容.
_OWNER_PREFIX = "(?:patients?|doctors?|user|best|患者|病人|医生|醫生|用户|用戶|网友|最佳)?的?"
_CONTENT_SUFFIX = "(?:s|text|content|body|details?|description|内容|內容|描述|详情|詳情|正文|文本)?"
_NAMES = {
    "title": "(?:question|问题|問題|提问|提問|咨询)?(?:title|subject|标题|標題|题目|主题|主題)",
    "question": "question|ask|query|instruction|input|q|问题?|問題?|提问|提問|问句|咨询|諮詢|病情",
    "answer": "answer|ans|reply|replies|response|output|a|回?答|答案|答复|答覆|回复|回覆|解答|建议",
    "text": "text|content|sentence|description|文本|内容|內容|正文|句子|原文|描述|病历|病歷|医案",
}
_PATTERNS = {
    role: re.compile(rf"{_OWNER_PREFIX}(?:{names}){_CONTENT_SUFFIX}\d*")
    for role, names in _NAMES.items()
}
_SOURCE_NAMES = {"source", "site", "来源", "來源", "网站"}


class NoTextColumnError(UserError):
    pass


class ThreadPost(RawRecord):
    """A question or answer from a row that has both. `join_threads` joins only such rows."""

    __slots__ = ()


class Columns(NamedTuple):
    #: Joined in this order, so a title comes first.
    question: Sequence[str]
    answers: Sequence[str]
    #: False for running text, such as a case record, which is neither question nor answer.
    is_thread: bool


def _normal_name(name: str) -> str:
    return re.sub(r"\(.*\)|[\s_.:*\ufeff-]", "", unicodedata.normalize("NFKC", name).casefold())


@lru_cache(maxsize=256)
def guess_columns(names: tuple[str, ...]) -> Columns:
    found: dict[str | None, list[str]] = {role: [] for role in (*_PATTERNS, None)}
    for name in names:
        plain = _normal_name(name) if len(name) <= 40 else ""
        found[next((role for role, p in _PATTERNS.items() if p.fullmatch(plain)), None)].append(
            name
        )
    question = found["title"] + found["question"] + found["text"]
    return Columns(question, found["answer"], bool(found["question"] or found["answer"]))


def find_columns(source: Source, names: Sequence[str]) -> Columns:
    """The user's choice among `names`, or else a guess. Neither list has to hold anything."""
    question, answers = source.options.question_columns, source.options.answer_columns
    guess = guess_columns(tuple(names))
    if question is None and answers is None:
        return guess
    by_name = {name.strip().casefold(): name for name in names}
    chosen = [
        [by_name[key] for name in wanted or () if (key := name.strip().casefold()) in by_name]
        for wanted in (question, answers)
    ]
    return Columns(chosen[0], chosen[1], bool(chosen[1]) or guess.is_thread)


def choose_columns(source: Source, names: Sequence[str]) -> Columns:
    columns = find_columns(source, names)
    source.columns += [name for name in names if name not in source.columns][:200]
    source.question_columns, source.answer_columns = list(columns.question), list(columns.answers)
    if not columns.question and not columns.answers:
        listed = ", ".join(name[:40] for name in names[:20])
        raise NoTextColumnError(
            f'No column or field is named "text", "question" or the like. Choose among: {listed}.',
            f"没有名为“text”“文本”“问题”之类的列或字段。请从中选择：{listed}。",
        )
    return columns


def check_chosen(source: Source, names: Sequence[str]) -> None:
    present = {name.strip().casefold() for name in names}
    for name in (*(source.options.question_columns or ()), *(source.options.answer_columns or ())):
        if name.strip().casefold() not in present:
            raise NoTextColumnError(
                f"There is no column named “{name}”.", f"没有名为“{name}”的列。"
            )


def read_thread(row: Row, columns: Columns, place: Place, source: Source) -> list[RawRecord]:
    parts = _texts(row, columns.question)
    if len(parts) > 1 and parts[1].startswith(
        parts[0]
    ):  # the title only repeats the question's start
        del parts[0]
    question = ["\n".join(parts)] if parts else []
    answers = _texts(row, columns.answers)
    if not question and not answers:
        source.report.note(Kind.NO_TEXT, place)
    meta = fields.meta_of(row, {*columns.question, *columns.answers}, place, source.report)
    if (key := _source_key(tuple(meta))) and meta[key]:
        meta.setdefault("source", meta[key])
    if not columns.is_thread:
        return [RawRecord(text, meta=meta) for text in question + answers]
    meta["document"] = place.document
    kind = ThreadPost if question and answers else RawRecord
    records = [kind(question[0], meta=meta | {"role": "question"})] if question else []
    for text in answers:
        records.append(kind(text, meta=meta | {"role": "answer"}))
    return records


@lru_cache(maxsize=256)
def _source_key(keys: tuple[str, ...]) -> str | None:
    return next((key for key in keys if key.casefold() in _SOURCE_NAMES), None)


def _texts(row: Row, names: Sequence[str]) -> list[str]:
    texts = []
    for name in names:
        texts += _texts_in(row.get(name), name)
    return texts


def _texts_in(value: Any, name: str, depth: int = 0) -> list[str]:
    if type(value) is str:
        return [text] if (text := value.strip()) else []
    if type(value) is list and depth < 3:
        return [text for item in value for text in _texts_in(item, name, depth + 1)]
    if type(value) is dict and depth < 3:  # as in "answers": [{"doctor": …, "content": …}]
        inner = guess_columns(tuple(value))
        if keys := [*inner.answers, *inner.question]:
            return [text for key in keys for text in _texts_in(value[key], name, depth + 1)]
    if type(value) in (dict, list):
        raise fields.wrong_field(name, "a string", "字符串")
    return [] if value is None else [str(value)]


def read_json_row(row: Row, place: Place, source: Source) -> list[RawRecord]:
    return read_thread(row, choose_columns(source, list(row)), place, source)


def has_answers(row: Row) -> bool:
    return len(row) > 1 and bool(guess_columns(tuple(row)).answers)
