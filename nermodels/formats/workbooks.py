"""Reads Excel and OpenDocument workbooks. Each sheet is read as a table."""

import datetime
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from typing import Any

from nermodels.formats import limits
from nermodels.formats.raw import RawLocated
from nermodels.formats.report import Kind, Place
from nermodels.formats.source import Source
from nermodels.formats.tables import read_rows
from nermodels.formats.threads import NoTextColumnError, check_chosen
from nermodels.messages import UserError

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return not {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}.isdisjoint(archive.namelist())


def recognises(source: Source) -> bool:
    # Any other zip has been unpacked by now.
    return source.first_bytes.startswith((_OLD_EXCEL, b"PK\x03\x04"))


def read(source: Source) -> Iterator[RawLocated]:
    # A sheet of one bare column is a list of texts only if no sheet has a table. Beside a table it
    # is a cover or notes. So first read only the sheets that have a header.
    for header_required in (True, False):
        unread: list[tuple[str, UserError]] = []
        found = False
        question: dict[str, None] = {}
        answers: dict[str, None] = {}
        for name, rows in sheets(source):
            try:
                for located in read_rows(source, rows, header_required=header_required):
                    found = True
                    yield located
            except NoTextColumnError as error:
                unread.append((name, error))
            question |= dict.fromkeys(source.question_columns)
            answers |= dict.fromkeys(source.answer_columns)
        source.question_columns, source.answer_columns = list(question), list(answers)
        if found or len(source.columns) != 1:
            break
    if unread and not found:
        raise unread[0][1]
    try:
        check_chosen(source, source.columns)
    except NoTextColumnError as error:
        raise source.place().error(*error.message) from None
    for name, _ in unread:
        source.report.note(Kind.OTHER_FILE, Place(name))


def cell_text(cell: Any) -> str:
    if type(cell) is str:
        return cell.replace("\r\n", "\n")
    if type(cell) is float and cell.is_integer():
        return str(int(cell))
    if type(cell) is datetime.datetime and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)


def sheets(
    source: Source, text: Callable[[Any], str] = cell_text
) -> Iterator[tuple[str, Iterator[tuple[Place, list[str]]]]]:
    from python_calamine import CalamineError, CalamineWorkbook  # slow to import

    limits.check_size(source.name, source.size, limits.WHOLE_FILE_BYTES)
    with source.open() as stream:
        content = io.BytesIO(stream.read())
    if source.first_bytes.startswith(b"PK"):
        _check_unpacked(source, content)
    content.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(content)
        titles = workbook.sheet_names
        for title in titles:
            name = f"{source.name} [{title}]" if len(titles) > 1 else source.name
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
            yield name, ((Place(name, n, "row"), [*map(text, r)]) for n, r in enumerate(rows, 1))
    except CalamineError:
        raise source.place().error(
            "This is not a workbook that can be read: it is damaged, has a password, or is another "
            "kind of Office file. Save it as .xlsx, CSV or plain text.",
            "无法读取这个工作簿：文件已损坏、设有密码，或是其他类型的 Office 文件。"
            "请另存为 .xlsx、CSV 或纯文本。",
        ) from None


def _check_unpacked(source: Source, content: io.BytesIO) -> None:
    with zipfile.ZipFile(content) as archive:
        if not is_workbook(archive):
            raise source.place().error(
                "This is a Word document or the like, or a zip inside a zip. Save it as plain "
                "text, or unpack it.",
                "这是 Word 之类的文档，或压缩包里的压缩包。请另存为纯文本，或先解压。",
            )
        size = sum(entry.file_size for entry in archive.infolist())
        limits.check_size(source.name, size, limits.WHOLE_FILE_BYTES)
        for name in archive.namelist():
            with archive.open(name) as member:
                corner = _DIMENSION.search(member.read(4096))
            if corner:  # the reader allocates every cell up to the last, however empty
                letters = enumerate(reversed(corner[1]))
                width = sum((letter - 64) * 26**power for power, letter in letters)
                if width * int(corner[2]) > limits.CELLS:
                    raise source.place().error(
                        f"A sheet spans more than {limits.CELLS:,} cells. Delete its empty rows "
                        "and columns, or split it up.",
                        f"工作表超过 {limits.CELLS:,} 个单元格。请删除空行空列，或拆分文件。",
                    )
