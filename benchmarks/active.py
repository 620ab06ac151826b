"""How much text active order needs to reach the test F1 that random order has at half.

The quick model alone chooses sentences, so the main one is left out. Held-out sentences count as
read, and teach nothing. At each share, a CRF is trained on what has been accepted by then.

    python -m benchmarks.active [CORPUS...]
"""

import sys
from statistics import mean

import nermodels
from benchmarks.corpora import CHINESE, load_corpus
from nermodels.simulation.project import SimulatedProject

SEEDS = (0, 1, 2)
SHARES = {"shuffled": (0.25, 0.5), "active": (0.2, 0.25, 0.3, 0.33)}


def scores(corpus, order, seed):
    texts = [record.text for record in corpus.train]
    project = SimulatedProject(texts, order=order, model=None, seed=seed)
    if order == "shuffled":
        project.model_names.clear()  # this order asks no model, so none need be trained
    queue, read, total = project.queue(), 0, sum(map(len, texts))
    index = next(queue)
    for share in SHARES[order]:
        while read + len(texts[index]) <= share * total:
            read += len(texts[index])
            project.accept(index, corpus.train[index].markup)
            index = next(queue)
        yield 100 * nermodels.train("crf", project.training_records, seed=seed).f1(corpus.test)


def main():
    for corpus in map(load_corpus, sys.argv[1:] or CHINESE):
        for order, shares in SHARES.items():
            runs = [list(scores(corpus, order, seed)) for seed in SEEDS]
            for share, each in zip(shares, zip(*runs, strict=True), strict=True):
                seeds = ", ".join(f"{f1:.1f}" for f1 in each)
                print(f"{corpus.name} {order} {share:.0%}: {mean(each):.2f} ({seeds})", flush=True)


if __name__ == "__main__":
    main()
