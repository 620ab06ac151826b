"""Train a model with its defaults, save it, and score the saved model. Prints one JSON line."""

import argparse
import json
import resource
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import nermodels
from benchmarks.corpora import load_corpus, medical_terms, medical_text, open_domain_text
from nermodels.metrics.evaluation import evaluate
from nermodels.records import Record


def calibration_error(gold: Sequence[Record], found: Sequence[nermodels.Prediction]) -> float:
    """The mean gap between confidence and precision, over tenths of confidence."""
    confidence, correct = np.array(
        [
            (each.confidence, each.span in (record.spans or ()))
            for record, prediction in zip(gold, found, strict=True)
            for each in prediction.spans
        ]
    ).T
    gaps = np.bincount((confidence * 9.999).astype(int), confidence - correct)
    return float(np.abs(gaps).sum() / len(confidence))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("corpus")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--encoder")
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--keep", type=Path, help="save the model here")
    parser.add_argument(
        "--no-extras", action="store_true", help="give it no term list and no unlabelled text"
    )
    args = parser.parse_args()
    corpus, terms, unlabelled = load_corpus(args.corpus), [], []
    if not args.no_extras:
        terms = medical_terms()
        unlabelled = open_domain_text() if "wiki" in args.model else medical_text()

    started, curve = time.process_time(), []

    def note(progress: nermodels.Progress) -> None:
        if progress.dev_f1 is not None:
            curve.append((round(time.process_time() - started, 1), round(progress.dev_f1, 4)))

    tagger = nermodels.train(
        args.model,
        corpus.train,
        dev=corpus.dev,
        unlabelled=unlabelled,
        terms=terms,
        seed=args.seed,
        encoder=args.encoder,
        epochs=args.epochs,
        on_progress=note,
    )
    seconds = time.process_time() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024  # kilobytes, on Linux
    with tempfile.TemporaryDirectory() as folder:
        tagger.save(args.keep or folder)
        tagger = nermodels.load(args.keep or folder)

    found = list(tagger.predict(record.text for record in corpus.test))
    test = evaluate(corpus.test, [prediction.markup for prediction in found]).overall
    result = {
        "model": args.model,
        "corpus": args.corpus,
        "seed": args.seed,
        "extras": not args.no_extras,
        "dev": max(f1 for _, f1 in curve),
        "test": test.f1,
        "interval": test.f1_interval,
        "calibration_error": calibration_error(corpus.test, found),
        "cpu_seconds": round(seconds),
        "peak_megabytes": megabytes,
        "seconds_and_dev_f1": curve,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
