"""Plant an error in 5% of a training set, and count those found in the top tenth of suspects."""

import argparse
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from benchmarks.corpora import CHINESE, load_corpus
from nermodels.markup import Markup
from nermodels.quality.suspects import find_suspects
from nermodels.records import Record
from nermodels.spans import Span

SHARE = 0.05


def plant(clean: Sequence[Record], seed: int) -> tuple[list[Record], dict[int, str]]:
    random, records, planted = Random(seed), list(clean), {}
    labels = sorted({span.label for record in clean for span in record.spans or ()})
    with_spans = [at for at, record in enumerate(clean) if record.spans]
    for at in random.sample(with_spans, round(SHARE * len(clean))):
        spans = list(clean[at].spans or ())
        span = spans.pop(random.randrange(len(spans)))
        others = [label for label in labels if label != span.label]
        kinds = [
            "dropped",
            *["relabelled"] * bool(others),
            *["shortened"] * (span.end > span.start + 1),
        ]
        planted[at] = random.choice(kinds)
        if planted[at] == "relabelled":
            spans.append(Span(span.start, span.end, random.choice(others)))
        elif planted[at] == "shortened":
            start, end = random.choice([(span.start + 1, span.end), (span.start, span.end - 1)])
            spans.append(Span(start, end, span.label))
        records[at] = replace(clean[at], markup=Markup(spans))
    return records, planted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", default=CHINESE)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    for name in args.corpora:
        clean = load_corpus(name).train
        every: Counter[str] = Counter()
        found: Counter[str] = Counter()
        mended, started = 0, time.process_time()
        for seed in range(args.seeds):
            records, planted = plant(clean, seed)
            top = [s for s in find_suspects(records)[: len(records) // 10] if s.position in planted]
            every.update(planted.values())
            found.update(planted[suspect.position] for suspect in top)
            mended += sum(
                s.fixed(records[s.position].markup or Markup()) == clean[s.position].markup
                for s in top
            )
            print(f"{name}, seed {seed}: {len(top)} of {len(planted)}", flush=True)
        kinds = ", ".join(f"{kind} {found[kind] / every[kind]:.0%}" for kind in sorted(every))
        print(
            f"{name}: {found.total() / every.total():.1%} in the top tenth ({kinds}); "
            f"the fix is exact for {mended / found.total():.0%} of those; "
            f"{(time.process_time() - started) / args.seeds:.0f} CPU seconds a run"
        )


if __name__ == "__main__":
    main()
