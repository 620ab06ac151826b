from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotator.accounts.audit import audit
from annotator.commands import Command as Base
from annotator.installation.backup import write_backup


class Command(Base):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="a zip file that does not exist yet")

    def handle(self, *, file: Path, **_: Any) -> None:
        write_backup(file)
        audit(None, None, "export", "Made a backup", "生成了备份")
        self.stdout.write(f"Backed up to {file}")
