from argparse import SUPPRESS
from typing import Any

from django.core.management.base import CommandParser

from annotator.commands import Command as Base
from annotator.installation.processes import BACKGROUND_PROCESSES, add_address_arguments, run_web
from annotator.interpreter import switch_threads_often
from annotator.jobs.subprocesses import exit_with_parent
from nermodels.environment import THREAD_SETTINGS, set_defaults


class Command(Base):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("process", choices=["web", *BACKGROUND_PROCESSES])
        add_address_arguments(parser)
        parser.add_argument("--child", action="store_true", help=SUPPRESS)

    def handle(self, *, process: str, host: str, port: int, child: bool, **_: Any) -> None:
        set_defaults(THREAD_SETTINGS)
        switch_threads_often()
        if child:
            exit_with_parent()
        if process == "web":
            run_web(host, port)
        else:
            BACKGROUND_PROCESSES[process]()
