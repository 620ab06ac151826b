from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from annotator.cli import COMMANDS


class Command(BaseCommand):
    """One of `zhupi`'s own commands, without the options and checks that serve developers."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color",
        "--force-color",
    }  # fmt: skip

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        self.help = COMMANDS[subcommand]
        return super().create_parser(prog_name, subcommand, **kwargs)
