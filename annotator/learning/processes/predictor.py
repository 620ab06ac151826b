"""Keeps models loaded, and answers one request after another until its input closes."""

import signal
import sys

import msgspec

import nermodels
from annotator.learning.processes.pipes import lower_priority, replying


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    lower_priority()
    loaded: dict[str, nermodels.Tagger] = {}
    with replying() as send:
        for line in sys.stdin.buffer:
            request = msgspec.json.decode(line)
            if "folder" in request:
                loaded = {key: loaded[key] for key in request["keep"]}
                loaded[request["key"]] = nermodels.load(request["folder"])
                send(loaded=True)
            else:
                found = loaded[request["key"]].predict(request["texts"])
                send(predictions=list(found))


if __name__ == "__main__":
    main()
