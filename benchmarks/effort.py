"""Corrections against YEDDA's, replaying each training split with the site's defaults.

python -m benchmarks.effort [CORPUS...] [--model none] [--seed N]
"""

import argparse
import time

from benchmarks.corpora import CHINESE, load_corpus
from nermodels.simulation.replay import replay
from nermodels.suggestions.retraining import DEFAULT_MODEL


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=CHINESE)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for corpus in map(load_corpus, args.corpora):
        began = time.process_time()
        model = None if args.model == "none" else args.model
        effort, _ = replay(corpus.train, model=model, seed=args.seed)
        late = next(at for at in effort.curve if at.records >= effort.records / 2)
        late_rate = (effort.corrections - late.corrections) / (effort.entities - late.entities)
        print(
            f"{corpus.name}: for each 100 entities, YEDDA "
            f"{100 * effort.yedda_corrections / effort.entities:.1f} and Zhupi "
            f"{100 * effort.corrections / effort.entities:.1f}, "
            f"or {effort.share_of_yedda:.3f} of YEDDA's; {100 * late_rate:.1f} after record "
            f"{late.records:,}; {time.process_time() - began:.0f} CPU s",
            flush=True,
        )


if __name__ == "__main__":
    main()
