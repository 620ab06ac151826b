"""The public corpora that the benchmarks share."""

import os
from dataclasses import dataclass
from pathlib import Path

from nermodels.formats import read_records
from nermodels.records import Record

SHARED = Path(os.environ.get("ZHUPI_SHARED", Path(__file__).parents[2] / "shared"))
CORPORA = SHARED / "corpora"
CHINESE = ("cmedqaner", "tcm-records")

_FILES = {
    "cmedqaner": ("train.txt", "dev.txt", "test.txt"),
    "tcm-records": ("train.txt", "dev.txt", "test.txt"),
    "ncbi-disease": ("train.tsv", "devel.tsv", "test.tsv"),
    "diakg": ("train.jsonl", "dev.jsonl", "test.jsonl"),
}


@dataclass(frozen=True)
class Corpus:
    name: str
    train: list[Record]
    dev: list[Record]
    test: list[Record]


def load_corpus(name: str) -> Corpus:
    train, dev, test = (list(read_records(CORPORA / name / file)) for file in _FILES[name])
    return Corpus(name, train, dev, test)


def medical_text() -> list[str]:
    return _lines("unlabelled/medical-qa.txt")


def open_domain_text() -> list[str]:
    return _lines("unlabelled/wikipedia.txt")


def medical_terms() -> list[str]:
    return [line.split("\t")[0] for line in _lines("terms/THUOCL_medical.txt")]


def _lines(name: str) -> list[str]:
    return (CORPORA / name).read_text(encoding="utf-8-sig").splitlines()
