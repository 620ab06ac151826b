"""The `nermodels` program. A command is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from nermodels.environment import THREAD_SETTINGS, set_defaults
from nermodels.messages import UserError

COMMANDS = {
    "convert": "write files in another format",
    "train": "train a model",
    "predict": "tag a file with a saved model",
    "score": "score predictions against gold spans",
    "crossval": "cross-validate a model",
    "vectors": "train character vectors on unlabelled text",
    "simulate": "replay a labelled corpus and count an annotator's corrections",
    "agree": "measure agreement between annotators",
    "merge": "merge several annotators' spans",
    "suspects": "rank labelled sentences by how likely they are to hold an error",
}


def use_utf8_streams() -> None:
    """Keep redirected output in UTF-8 where the system's code page is another, such as cp936."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def main(argv: Sequence[str] | None = None) -> int:
    use_utf8_streams()
    set_defaults(THREAD_SETTINGS)
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="nermodels", description="Entity recognition on files.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv and argv[0] == name:  # importing only the chosen command keeps start-up short
            module = importlib.import_module(f"{__name__}.{name}")
            module.add_arguments(command)
    args = parser.parse_args(argv)
    try:
        module.run(args)
    except BrokenPipeError:  # as in `nermodels predict … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError) as error:
        print(f"nermodels: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
