"""The `zhupi` program: Django's management commands, on a data folder that is kept up to date."""

import os
import sys

import django
from django.core.management import execute_from_command_line
from django.db import OperationalError

from annotator.commands import COMMANDS
from nermodels.cli import use_utf8_streams
from nermodels.messages import UserError

# `up` migrates once it holds the data folder's lock, `restore` needs an empty database, and a
# health check changes nothing.
MIGRATED_FIRST = COMMANDS.keys() - {"up", "restore", "alive"}


def main() -> None:
    use_utf8_streams()
    arguments = sys.argv[1:]
    if not arguments or arguments[0] in {"-h", "--help"}:
        print("usage: zhupi COMMAND [--help]\n")
        print(*(f"  {name:9}{summary}" for name, summary in COMMANDS.items()), sep="\n")
        print("\n`zhupi help` lists Django's own commands as well.")
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "annotator.settings")
    try:
        if arguments[0] in MIGRATED_FIRST and {"-h", "--help"}.isdisjoint(arguments):
            django.setup()
            from annotator.installation.upgrade import migrate_if_needed

            migrate_if_needed()
        execute_from_command_line(["zhupi", *arguments])
    except (UserError, OSError, OperationalError) as error:
        sys.exit(f"zhupi: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
