from typing import Any

from django.core.management.base import CommandParser

from annotator.commands import Command as Base
from annotator.installation.launcher import launch
from annotator.installation.processes import add_address_arguments


class Command(Base):
    def add_arguments(self, parser: CommandParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--demo", action="store_true", help="add a project to try")

    def handle(self, *, host: str, port: int, demo: bool, **_: Any) -> None:
        launch(host, port, demo=demo)
