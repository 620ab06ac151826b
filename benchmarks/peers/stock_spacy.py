"""spaCy's default CPU pipeline, as `spacy init config` writes it. Needs `pip install spacy`."""

import argparse
import json
import time
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.init_config import init_config
from spacy.cli.train import train
from spacy.tokens import DocBin

from benchmarks.corpora import load_corpus
from nermodels.metrics.counts import count_spans
from nermodels.records import Record
from nermodels.spans import Span

curve: list[tuple[float, float]] = []  # CPU seconds and dev F1 at each evaluation


@spacy.registry.loggers("curve")
def curve_logger() -> Any:
    def log(step: dict[str, Any] | None) -> None:
        if step:
            curve.append((time.process_time(), step["score"]))

    return lambda *_: (log, lambda: None)


def write_docs(records: list[Record], path: Path) -> None:
    blank, docs = spacy.blank("zh"), DocBin()
    for record in records:
        doc = blank(record.text)
        spans = (
            doc.char_span(s.start, s.end, s.label, alignment_mode="contract")
            for s in record.spans or ()
        )
        doc.ents = [span for span in spans if span and span.text == span.text.strip()]
        docs.add(doc)
    docs.to_disk(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    folder = parser.parse_args().output
    folder.mkdir(parents=True, exist_ok=True)
    corpus = load_corpus("cmedqaner")
    config = init_config(lang="zh", pipeline=["ner"])
    config["training"]["logger"] = {"@loggers": "curve"}
    for name, records in (("train", corpus.train), ("dev", corpus.dev)):
        write_docs(records, folder / f"{name}.spacy")
        config["paths"][name] = str(folder / f"{name}.spacy")
    config.to_disk(folder / "config.cfg")

    started = time.process_time()
    train(folder / "config.cfg", folder)

    docs = spacy.load(folder / "model-best").pipe(record.text for record in corpus.test)
    found = ([Span(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in docs)
    points = [(moment - started, dev) for moment, dev in curve]
    print(json.dumps({"test": count_spans(corpus.test, found).f1, "seconds_and_dev_f1": points}))


if __name__ == "__main__":
    main()
