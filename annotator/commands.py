"""The list of `zhupi`'s own commands, and their base class."""

from typing import Any

from django.core.management.base import BaseCommand, CommandParser

COMMANDS = {
    "up": "start the web server, the workers and the scheduler",
    "import": "bring files into a project",
    "export": "write a project's accepted sentences",
    "train": "train a project's model",
    "backup": "copy the whole installation into one file",
    "restore": "fill an empty installation from a backup",
    "link": "print a one-time link that creates an admin or resets a password",
    "run": "run one process of the site, for deployments on several machines",
    "alive": "succeed if a worker or the scheduler runs on this machine, as a health check",
}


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
