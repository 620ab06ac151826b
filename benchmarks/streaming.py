"""CPU time and peak memory of `nermodels predict`, as its input grows."""

import argparse
import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.corpora import medical_text
from nermodels.sentences import split_sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("sentences", type=int, nargs="+")
    args = parser.parse_args()
    pool = (text[a:b] for text in medical_text() for a, b in split_sentences(text))
    sentences = list(islice(pool, max(args.sentences)))
    for count in args.sentences:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "input.txt"
            with path.open("w", encoding="utf-8") as file:
                characters = sum(file.write(f"{s}\n") - 1 for s in islice(cycle(sentences), count))
            command = [sys.executable, "-m", "nermodels", "predict", args.model, str(path)]
            with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
                lines = sum(1 for _ in child.stdout or ())
                usage = os.wait4(child.pid, 0)[2]
        print(
            f"{args.model}: {lines:,} of {count:,} sentences ({characters:,} characters) in "
            f"{usage.ru_utime + usage.ru_stime:.2f} CPU seconds, peak {usage.ru_maxrss // 1024} MB"
        )


if __name__ == "__main__":
    main()
