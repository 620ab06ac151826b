"""Checks that Hugging Face `datasets` and spaCy's converter read what we write.

Run it with a Python that has both, and chardet, msgspec and orjson.
"""

import io
import tempfile
from pathlib import Path

from datasets import load_dataset
from spacy.training.converters import conll_ner_to_docs

from benchmarks.corpora import CHINESE, load_corpus
from nermodels.formats import write_records
from nermodels.records import Record
from nermodels.spans import Span


def entities(record: Record) -> list[tuple[str, str]]:
    found = [("".join(record.text[s.start : s.end].split()), s.label) for s in record.spans or ()]
    return [entity for entity in found if entity[0]]


def read_by_spacy(records: list[Record], format_name: str) -> int:
    write_records(records, stream := io.BytesIO(), format_name)
    docs = conll_ner_to_docs(stream.getvalue().decode(), n_sents=1, no_print=True)
    found = [[("".join(e.text.split()), e.label_) for e in doc.ents] for doc in docs]
    assert found == [entities(record) for record in records]
    return len(found)


def read_by_datasets(records: list[Record]) -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        with (path := Path(folder, "corpus.jsonl")).open("wb") as stream:
            write_records(records, stream, "jsonl")
        rows = load_dataset("json", data_files=str(path), split="train", cache_dir=folder)
        found = [
            (r["text"], [Span(s["start"], s["end"], s["label"]) for s in r["spans"]]) for r in rows
        ]
    assert found == [(record.text, record.spans) for record in records]
    return len(found)


def main() -> None:
    print("| Corpus | `datasets`, `jsonl` | spaCy, `conll` | spaCy, `bio` with no white space |")
    print("|---|---|---|---|")
    for name in (*CHINESE, "ncbi-disease"):
        records = load_corpus(name).train
        unspaced = [record for record in records if record.text.split() == [record.text]]
        counts = (
            read_by_datasets(records),
            read_by_spacy(records, "conll"),
            read_by_spacy(unspaced, "bio"),
        )
        print(f"| {name} |", " | ".join(f"{count:,}" for count in counts), "|")


if __name__ == "__main__":
    main()
