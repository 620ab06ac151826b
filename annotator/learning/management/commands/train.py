from typing import Any

from django.core.management.base import CommandParser

from annotator.commands import Command as Base
from annotator.jobs.running import run_here
from annotator.learning.tasks import train_main
from annotator.learning.versions import versions_of
from annotator.projects.access import project_named
from nermodels.metrics.text import percent


class Command(Base):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", help="its name")
        parser.add_argument("--model", metavar="NAME", help="default: the project's own")

    def handle(self, *, project: str, model: str | None, **_: Any) -> None:
        found = project_named(project)
        result = run_here(train_main, found.pk, model=model, echo=True)
        version = versions_of(found).get(number=result["version"])
        f1 = percent(version.score["f1"])
        self.stdout.write(
            f"Version {version.number} ({version.model}): F1 {f1} on {version.held_out:,} "
            f"held-out sentences; {'served' if version.is_served else 'not served'}"
        )
