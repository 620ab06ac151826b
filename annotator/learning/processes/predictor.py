"""Keeps models loaded, and answers one request after another until its input closes."""

import signal
import sys

import orjson

import nermodels
from annotator.learning.processes.pipes import answering, give_way


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    give_way()
    loaded: dict[str, nermodels.Tagger] = {}
    with answering() as send:
        for line in sys.stdin.buffer:
            request = orjson.loads(line)
            if "folder" in request:
                loaded = {key: loaded[key] for key in request["keep"]}
                loaded[request["key"]] = nermodels.load(request["folder"])
                send(loaded=True)
            else:
                found = loaded[request["key"]].predict(request["texts"])
                send(predictions=[[p.spans, p.uncertainty, p.candidates] for p in found])


if __name__ == "__main__":
    main()
