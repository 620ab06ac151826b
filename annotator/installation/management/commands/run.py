import os
import sys
from argparse import SUPPRESS
from typing import Any

from django.core.management.base import CommandParser

from annotator.commands import Command as Base
from annotator.installation.parts import BACKGROUND, add_address_arguments, run_web
from annotator.jobs.children import SHARING_CORES, leave_with_parent


class Command(Base):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("part", choices=["web", *BACKGROUND])
        add_address_arguments(parser)
        parser.add_argument("--child", action="store_true", help=SUPPRESS)

    def handle(self, *, part: str, host: str, port: int, child: bool, **_: Any) -> None:
        os.environ.update(SHARING_CORES | dict(os.environ))
        # A thread that holds the write lock needs the interpreter back after each statement.
        sys.setswitchinterval(0.0005)
        if child:
            leave_with_parent()
        if part == "web":
            run_web(host, port)
        else:
            BACKGROUND[part]()
