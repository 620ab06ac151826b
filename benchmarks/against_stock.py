"""Train a stock tool and our model on cMedQANER, and time them as they tag.

Like for like, both get only the training and dev splits. Ours is then trained again with its
extras: the term list and the unlabelled text.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

OURS = {"spacy": "bilstm-att-crf", "transformers": "roberta-c"}
#: Each run's result is kept under this name in the folder of its model.
RESULT = "result.json"


def run(module: str, *arguments: object) -> str:
    command = [sys.executable, "-m", f"benchmarks.{module}", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def train(folder: Path, module: str, *arguments: object, reuse: bool) -> Any:
    """Run a benchmark that trains into `folder`, and return the JSON of its last line."""
    result = folder / RESULT
    if reuse and result.exists():
        print(f"Reusing the finished run in {folder}.", flush=True)
    else:
        result.unlink(missing_ok=True)  # so that an interrupted run never passes for finished
        result.write_text(run(module, *arguments).splitlines()[-1] + "\n")
    return json.loads(result.read_text())


def summary(result: Any, dev_f1: float) -> str:
    curve = result["seconds_and_dev_f1"]
    reached = next((f"{seconds:,.0f} s" for seconds, f1 in curve if f1 >= dev_f1), "never")
    # A peer's run ends at its last evaluation. Ours goes on to export and calibrate.
    finished = result.get("cpu_seconds", curve[-1][0])
    return f"reaches it: {reached}; finishes: {finished:,.0f} s; test F1: {result['test']:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=OURS)
    parser.add_argument("output", type=Path, help="a peer's finished run in here is reused")
    parser.add_argument("--encoder")
    parser.add_argument("--reuse-ours", action="store_true", help="reuse our finished runs too")
    args = parser.parse_args()
    encoder = ["--encoder", args.encoder] if args.encoder else []

    theirs = args.output / "peer"
    results = {theirs: train(theirs, f"peers.stock_{args.peer}", theirs, *encoder, reuse=True)}
    ours = {args.output / "ours": ["--no-extras"], args.output / "ours-with-extras": []}
    for folder, options in ours.items():
        arguments = [OURS[args.peer], "cmedqaner", "--keep", folder, *encoder, *options]
        results[folder] = train(folder, "accuracy", *arguments, reuse=args.reuse_ours)

    best = max(f1 for _, f1 in results[theirs]["seconds_and_dev_f1"])
    print(f"The peer's best dev F1 is {best:.1%}.")
    for folder, result in results.items():
        print(f"{folder.name}: {summary(result, best)}", flush=True)
    print(run("tagging_speed", theirs / "model-best", *ours))


if __name__ == "__main__":
    main()
