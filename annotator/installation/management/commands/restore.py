from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.commands import Command as Base
from annotator.installation.backup import restore_backup
from annotator.installation.launcher import lock_data_folder


class Command(Base):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="made by `zhupi backup`")

    def handle(self, *, file: Path, **_: Any) -> None:
        with lock_data_folder():
            restore_backup(file)
        self.stdout.write(f"Restored {file}")
