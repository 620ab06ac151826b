"""Turns files, folders and zips into the sources to read."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePath

from nermodels.formats import brat, brat_config, limits, workbooks
from nermodels.formats.report import Kind, Report
from nermodels.formats.source import ReadOptions, Source, detect_encoding
from nermodels.messages import UserError

#: Files that operating systems and Office leave in a folder. They are ignored without a note.
_SYSTEM_FILE = re.compile(r"(^|/)(\.[^./]|__MACOSX/|~\$|Thumbs\.db$|desktop\.ini$)", re.I)
#: Files that come with a corpus and are no part of it. They are passed over with a note.
_DOCUMENTATION = re.compile(
    r"(^|/)((readme|licen[cs]e|copying|sha256sums|data-card)([._-][^/]*)?|[^/]*\.(conf|md))$", re.I
)
#: Bits of a zip entry's flags.
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


def path_sources(paths: Iterable[str | Path], options: ReadOptions, report: Report) -> list[Source]:
    def source(path: Path) -> Source:
        return Source(str(path), lambda: path.open("rb"), path.stat().st_size, options, report)

    sources = []
    for path in map(Path, paths):
        if path.is_dir():
            files = {file.relative_to(path).as_posix(): file for file in path.rglob("*")}
            inside = {name: source(file) for name, file in files.items() if file.is_file()}
            sources += corpus_files(str(path), inside)
        elif path.is_file():
            sources.append(source(path))
            text = path.with_suffix(".txt")
            if path.suffix.lower() == ".ann" and text.is_file() and _is_standoff(sources[-1]):
                sources[-1].companion = source(text)
        elif path.exists():  # a pipe, which cannot be read twice
            content = path.read_bytes()
            opener = partial(io.BytesIO, content)
            sources.append(Source(str(path), opener, len(content), options, report))
        else:
            raise UserError(f"{path}: There is no such file.", f"{path}：文件不存在。")
    return sources


def corpus_files(folder: str, files: dict[str, Source]) -> list[Source]:
    """Those of a folder's files, given by their paths inside it, that may hold a corpus."""
    if len(files) > limits.FILES:
        raise UserError(
            f"{folder} holds {len(files):,} files, and the limit is {limits.FILES:,}.",
            f"{folder} 中有 {len(files):,} 个文件，超过了 {limits.FILES:,} 个的上限。",
        )
    kept = []
    for name, source in sorted(files.items()):
        if _SYSTEM_FILE.search(name):
            continue
        is_documentation = _DOCUMENTATION.search(name) and not brat_config.is_schema(name)
        if is_documentation or not (source.size or name.lower().endswith(".ann")):
            source.report.note(Kind.OTHER_FILE, source.place())
        else:
            kept.append(source)
    if not kept:
        raise UserError(
            f"{folder} is empty: it holds no corpus.", f"{folder} 是空的，没有语料文件。"
        )
    return kept


@contextmanager
def unpacked(sources: Iterable[Source]) -> Iterator[list[Source]]:
    """Replace each zip by its files, and give each brat `.ann` its `.txt`."""
    with ExitStack() as stack:
        files = []
        for source in sources:
            limits.check_size(source.name, source.size, limits.FILE_BYTES)
            with source.open() as stream:
                is_zip = stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
            files += _members(source, stack) if is_zip else [source]
        yield _paired(files)


def damaged_zip(source: Source) -> UserError:
    return source.place().error(
        "The zip file is damaged, or is packed in an unusual way. Unpack it and give its files.",
        "压缩文件已损坏，或使用了不常见的压缩方式。请解压后再导入。",
    )


def _members(source: Source, stack: ExitStack) -> list[Source]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(source.open())))
    except (*ZIP_ERRORS, ValueError, OSError):
        raise damaged_zip(source) from None
    if any(not 0 <= entry.header_offset < source.size for entry in archive.infolist()):
        raise damaged_zip(source)
    if any(entry.flag_bits & _ENCRYPTED for entry in archive.infolist()):
        raise source.place().error("The zip file has a password.", "压缩文件设有密码。")
    if workbooks.is_workbook(archive) or "[Content_Types].xml" in archive.namelist():
        return [source]
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith("/")]
    limits.check_size(source.name, sum(entry.file_size for entry in entries), limits.FILE_BYTES)
    if any(entry.compress_type not in (0, zipfile.ZIP_DEFLATED) for entry in entries):
        raise damaged_zip(source)  # other methods unpack without a bound on memory
    return corpus_files(
        source.name,
        {
            name: replace(
                source,
                name=f"{source.name}/{name}",
                open=partial(archive.open, entry),
                size=entry.file_size,
            )
            for name, entry in zip(_names(entries), entries, strict=True)
        },
    )


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    """The entries' names. Windows writes them in its own code page, which the zip does not name."""
    unmarked = {e: e.filename.encode("cp437") for e in entries if not e.flag_bits & _UTF8_NAME}
    encoding = detect_encoding(b"\n".join(n for n in unmarked.values() if not n.isascii()))
    return [
        unmarked[e].decode(encoding or "cp437", "replace") if e in unmarked else e.filename
        for e in entries
    ]


def _is_standoff(source: Source) -> bool:
    try:
        return not source.size or brat.recognises(source)
    except ZIP_ERRORS:
        raise damaged_zip(source) from None
    finally:
        source.drop_samples()


def _paired(sources: list[Source]) -> list[Source]:
    texts = {s.name[:-3]: s for s in sources if s.name.lower().endswith(".txt")}
    taken = set()
    for source in sources:
        if PurePath(source.name).suffix.lower() == ".ann":
            text = texts.get(source.name[:-3])
            if text and _is_standoff(source):
                source.companion = text
                taken.add(text.name)
    return [source for source in sources if source.name not in taken]
