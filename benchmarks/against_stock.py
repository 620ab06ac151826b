"""Train a stock tool and then our model on cMedQANER, and time both as they tag."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

OURS = {"spacy": "bilstm-att-crf", "transformers": "roberta-c"}


def run(module: str, *arguments: object) -> str:
    command = [sys.executable, "-m", f"benchmarks.{module}", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def trained(module: str, *arguments: object) -> Any:
    last_line = run(module, *arguments).splitlines()[-1]
    print(last_line, flush=True)
    return json.loads(last_line)


def seconds_to(dev_f1: float, result: Any) -> float:
    curve = result["seconds_and_dev_f1"]
    return float(next((seconds for seconds, f1 in curve if f1 >= dev_f1), "inf"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=OURS)
    parser.add_argument("output", type=Path)
    parser.add_argument("--encoder")
    args = parser.parse_args()
    encoder = ["--encoder", args.encoder] if args.encoder else []
    theirs, ours = args.output / "peer", args.output / "ours"

    peer = trained(f"peers.stock_{args.peer}", theirs, *encoder)
    own = trained("accuracy", OURS[args.peer], "cmedqaner", "--keep", ours, *encoder)
    best = max(f1 for _, f1 in peer["seconds_and_dev_f1"])
    print(
        f"The peer's best dev F1, {best:.1%}, took it {seconds_to(best, peer):,.0f} s "
        f"and us {seconds_to(best, own):,.0f} s. Test F1: {peer['test']:.1%} and {own['test']:.1%}."
    )
    print(run("tagging_speed", theirs / "model-best", ours))


if __name__ == "__main__":
    main()
