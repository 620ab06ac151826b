"""CPU time and peak memory of `nermodels convert`, from each format to JSONL and back."""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from openpyxl import Workbook

from benchmarks.sentences import numbered, numbered_rows, spans_to_rows
from nermodels.formats import WRITERS
from nermodels.spans import Span

Sentences = Sequence[tuple[str, list[Span]]]


def threads(sentences: Sentences) -> list[tuple[str, str]]:
    texts = [text for text, _ in sentences]
    return [("问题", "回答"), *zip(texts[::2], texts[1::2], strict=True)]


def save_text(sentences: Sentences, path: Path) -> None:
    path.write_text("".join(f"{text}\n" for text, _ in sentences), encoding="utf-8")


def save_csv(sentences: Sentences, path: Path) -> None:
    with path.open("w", encoding="gb18030", newline="") as stream:
        csv.writer(stream).writerows(threads(sentences))


def save_excel(sentences: Sentences, path: Path) -> None:
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in threads(sentences):
        sheet.append(row)
    workbook.save(path)


def json_saver(
    row: Callable[[str, list[Span]], Any], *, array: bool = False
) -> Callable[[Sentences, Path], None]:
    def save(sentences: Sentences, path: Path) -> None:
        lines = [json.dumps(row(*sentence), ensure_ascii=False) for sentence in sentences]
        path.write_text("[" + ",\n".join(lines) + "]" if array else "\n".join(lines), "utf-8")

    return save


def prodigy(text: str, spans: list[Span]) -> Any:
    return {"text": text, "spans": spans_to_rows(spans), "answer": "accept"}


def ccks(text: str, spans: list[Span]) -> Any:
    found = [{"start_pos": s.start, "end_pos": s.end, "label_type": s.label} for s in spans]
    return {"originalText": text, "entities": found}


def label_studio_min(text: str, spans: list[Span]) -> Any:
    found = [
        {"start": s.start, "end": s.end, "text": text[s.start : s.end], "labels": [s.label]}
        for s in spans
    ]
    return {"text": text, "label": found, "annotation_id": 1}


ONLY_READ = {
    "text": save_text,
    "csv (GBK)": save_csv,
    "excel": save_excel,
    "prodigy": json_saver(prodigy),
    "ccks": json_saver(ccks),
    "label-studio-min": json_saver(label_studio_min, array=True),
}


def convert(source: Path, format_name: str, target: Path) -> str:
    before, peak = os.times(), 0
    command = [
        sys.executable,
        "-m",
        "nermodels",
        "convert",
        source,
        "--to",
        format_name,
        "-o",
        target,
    ]
    with psutil.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    assert process.returncode == 0, command
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return f"{seconds:.1f} s, {peak >> 20} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=[*WRITERS, *ONLY_READ])
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000])
    args = parser.parse_args()
    columns = [f"{way}, {size:,}" for way in ("In", "Out") for size in args.sizes]
    print("| Format |", " | ".join(columns), "|\n|" + "---|" * (len(columns) + 1))
    with tempfile.TemporaryDirectory() as folder:
        file, back = Path(folder, "file"), Path(folder, "back")
        for size in args.sizes:
            Path(folder, str(size)).write_bytes(numbered_rows(size))
        for name in args.formats:
            ins, outs = [], []
            reads_back = name not in WRITERS or WRITERS[name].reads_back
            for size in args.sizes:
                if name in ONLY_READ:
                    ONLY_READ[name](numbered(size), file)
                outs.append(convert(Path(folder, str(size)), name, file) if name in WRITERS else "")
                ins.append(convert(file, "jsonl", back) if reads_back else "")
                assert not reads_back or back.read_bytes().count(b"\n") == size
            print(f"| {name} |", " | ".join(ins + outs), "|", flush=True)


if __name__ == "__main__":
    main()
