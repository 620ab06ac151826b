from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from annotator.accounts.models import Link, User
from annotator.accounts.people import create_reset_link
from annotator.accounts.secrets import create_link
from annotator.commands import Command as Base
from annotator.installation.processes import HOST, PORT
from nermodels.messages import UserError


class Command(Base):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", nargs="?", help="whose password; without it, a new admin")

    def handle(self, *, user: str | None, **_: Any) -> None:
        if user is None:
            path = create_link(Link.Kind.ADMIN)[1]
        elif found := User.objects.filter(username__iexact=user).first():
            path = create_reset_link(found, by=None)
        else:
            raise UserError(f"There is no user named {user}.", f"没有名为“{user}”的用户。")
        self.stdout.write((settings.PUBLIC_URL or f"http://{HOST}:{PORT}") + path)
