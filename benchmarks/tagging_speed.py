"""CPU time to tag cMedQANER's test set and one sentence, for our saved models and the peers'."""

import argparse
import statistics
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import nermodels
from benchmarks.corpora import load_corpus

SENTENCE = "我最近经常头痛，可以吃布洛芬吗？"
Tag = Callable[[list[str]], Iterable[object]]


def open_model(folder: Path) -> Tag:
    if (folder / "config.cfg").exists():
        import spacy

        return spacy.load(folder).pipe  # type: ignore[no-any-return]
    if (folder / "config.json").exists():
        from benchmarks.peers.stock_transformers import load_pipeline

        return load_pipeline(folder)  # type: ignore[no-any-return]
    return nermodels.load(folder).predict


def seconds(tag: Tag, texts: list[str]) -> float:
    started = time.process_time()
    list(tag(texts))
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    models = {folder: open_model(folder) for folder in parser.parse_args().folders}
    texts = [record.text for record in load_corpus("cmedqaner").test]
    short: dict[Path, list[float]] = {folder: [] for folder in models}
    total = dict.fromkeys(models, 0.0)
    # The models take turns, so that other work on the machine slows them all alike.
    for part in (texts[start::3] for start in range(3)):
        for folder, tag in models.items():
            short[folder] += [seconds(tag, [SENTENCE]) for _ in range(7)]
            total[folder] += seconds(tag, part)
    for folder in models:
        rate, one = sum(map(len, texts)) / total[folder], statistics.median(short[folder])
        print(f"{folder}: {rate:,.0f} characters a second; one sentence in {one * 1000:.1f} ms")


if __name__ == "__main__":
    main()
