"""Reads codes, names and synonyms from CSV, TSV and Excel files as they are published."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from nermodels.formats import limits
from nermodels.formats.report import Place, Report
from nermodels.formats.source import ReadOptions, Source
from nermodels.formats.sources import ZIP_ERRORS, damaged_zip, path_sources, unpacked
from nermodels.messages import Message, UserError
from nermodels.terminology import number_codes
from nermodels.terminology.cells import clean_code, code_of, names_of
from nermodels.terminology.columns import (
    ColumnChoices,
    Columns,
    NoColumnsError,
    find_columns,
    looks_like_code,
)
from nermodels.terminology.gathering import Gathered, Note, TerminologyFile
from nermodels.terminology.number_codes import NumberCell
from nermodels.terminology.tables import Row, Table, tables_in

FILE_BYTES = 200 * limits.MEGABYTE
_SAMPLE_ROWS = 200
_FEWEST_BARE_ROWS = 10


def read_terminology(path: str | Path, choices: ColumnChoices | None = None) -> TerminologyFile:
    return read_sources(path_sources([path], ReadOptions(), Report()), choices)


def read_sources(
    sources: Sequence[Source],
    choices: ColumnChoices | None = None,
    *,
    sheet: str = "",
    on_rows: Callable[[int], None] = lambda _: None,
) -> TerminologyFile:
    """Read every sheet, or only the one named. `on_rows` is told how many rows have been read."""
    for source in sources:
        limits.check_size(source.name, source.size, FILE_BYTES)
    gathered = Gathered(on_rows)
    try:
        with unpacked(sources) as files:
            tables = chain.from_iterable(map(tables_in, files))
            _read_tables(_named(tables, sheet), choices or ColumnChoices(), gathered)
    except ZIP_ERRORS:
        raise damaged_zip(sources[0]) from None
    if not gathered.names:
        raise sources[0].place().error("The file has no codes in it.", "文件中没有编码。")
    if not any(gathered.names.values()):
        raise sources[0].place().error("None of its codes has a name.", "所有编码都没有名称。")
    return gathered.finish()


def _named(tables: Iterable[Table], sheet: str) -> Iterator[Table]:
    seen, found = [], False
    for table in tables:
        seen.append(table.name)
        if not sheet or table.name.casefold().endswith(f" [{sheet.casefold()}]"):
            found = True
            yield table
        only = table
    if not found and len(seen) == 1:  # the name of a lone sheet is not known
        yield only
    elif not found:
        raise UserError(
            f"There is no sheet “{sheet}” among {', '.join(seen)}.",
            f"没有名为“{sheet}”的工作表。现有的工作表：{'、'.join(seen)}。",
        )


def _read_tables(tables: Iterable[Table], choices: ColumnChoices, gathered: Gathered) -> None:
    unread: list[tuple[Place, UserError]] = []
    # Tables with no header that may be a cover or notes. They are read only if there is no other.
    doubtful: list[tuple[Table, Columns]] = []
    for table in tables:
        rows = (row for row in table.rows if any(map(str.strip, row[1])))
        if not (head := list(islice(rows, _SAMPLE_ROWS))):
            continue
        try:
            columns = find_columns([[*map(clean_code, cells)] for _, cells in head], choices)
        except NoColumnsError as error:
            unread.append((Place(table.name), error))
            continue
        except UserError as error:
            raise Place(table.name).error(*error.message) from None
        table = table._replace(rows=chain(head, rows))
        if columns.header or _has_many_codes(head, columns):
            _read_table(table, columns, gathered)
        else:
            doubtful.append((table, columns))
    are_alone = not gathered.names
    for table, columns in doubtful:
        if are_alone:
            _read_table(table, columns, gathered)
        else:
            gathered.note(Note.OTHER_TABLE, Place(table.name))
    for place, problem in unread:
        if not gathered.names:
            raise place.error(*problem.message)
        gathered.note(Note.OTHER_TABLE, place)


def _has_many_codes(rows: Sequence[Row], columns: Columns) -> bool:
    """A cover has few rows, and a list of revisions has only their numbers."""
    codes = [code_of(cells, columns) for _, cells in rows[columns.rows_above :]]
    return len(codes) >= _FEWEST_BARE_ROWS and codes[:3] != ["1", "2", "3"]


def _read_table(table: Table, columns: Columns, gathered: Gathered) -> None:
    for place, _ in list(islice(table.rows, columns.rows_above))[: -1 if columns.header else None]:
        gathered.note(Note.NOT_DATA, place)
    rows = _with_codes_as_shown(table, columns, gathered)
    head = list(islice(rows, _SAMPLE_ROWS))
    codes = [code for _, cells in head if (code := code_of(cells, columns))]
    has_usual_codes = sum(map(looks_like_code, codes)) >= 0.6 * len(codes)
    header_code = code_of(columns.header, columns)
    before = gathered.rows
    for place, cells in chain(head, rows):
        if table.sheet is None and columns.more_synonyms_from is None and columns.header:
            _check_width(place, cells, columns)
        code, names = code_of(cells, columns), names_of(cells, columns)
        if not code:
            gathered.note(Note.NO_CODE, place)
        elif code == header_code or (has_usual_codes and _is_prose(code, names)):
            gathered.note(Note.NOT_DATA, place)
        else:
            gathered.add(place, code, names)
    count, (en, zh) = gathered.rows - before, columns.describe()
    gathered.tables.append(
        Message(f"{table.name}, {count:,} rows: {en}.", f"{table.name} 共 {count:,} 行：{zh}。")
    )


def _is_prose(code: str, names: Sequence[str]) -> bool:
    """Whether a chapter's title or a footnote stands where the other rows have a code."""
    if code.isascii() and names:
        return False
    return not looks_like_code(code) and (not names or not any(map(str.isdigit, code[:4])))


def _check_width(place: Place, cells: Sequence[str], columns: Columns) -> None:
    if any(map(str.strip, cells[len(columns.header) :])):
        raise place.error(
            "This row has more cells than the header. A name with the separator needs quotes.",
            "这一行的单元格比表头多。含有分隔符的名称需要加引号。",
        )


def _with_codes_as_shown(table: Table, columns: Columns, gathered: Gathered) -> Iterator[Row]:
    """Give a workbook's numbers the zeros that it shows, and refuse codes that it has damaged."""
    shown: dict[int, str] | None = None
    bare: dict[str, Place] = {}
    others = []
    at = columns.code
    for place, cells in table.rows:
        code = cells[at] if at < len(cells) else ""
        number_codes.check_not_rewritten(place, code)
        if table.sheet is not None and type(code) is NumberCell:
            if shown is None:
                shown = dict(number_codes.shown_numbers(table.source, table.sheet, at))
            if place.number in shown:
                cells = [*cells[:at], shown[place.number], *cells[at + 1 :]]
            else:
                bare.setdefault(code, place)
                if "." in code:
                    gathered.note(Note.NUMBER, place)
        elif table.sheet is not None:
            others.append(code)
        yield place, cells
    if bare and any("." in code for code in bare) and number_codes.lost_zeros(bare, others):
        code = next(code for code in bare if "." in code)
        raise number_codes.damaged_code_error(bare[code], code)
    if bare and number_codes.lost_zeros((), others):
        gathered.note(Note.NUMBER, next(iter(bare.values())))
