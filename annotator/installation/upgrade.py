"""Bringing a new or older database up to date."""

import sys

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock

from annotator.installation.backup import write_backup
from nermodels.messages import UserError


def migrate_if_needed() -> None:
    with FileLock(settings.DATA_DIR / "migration.lock"):
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if loader.applied_migrations.keys() - loader.graph.nodes.keys():
            raise UserError(
                "This database was written by a newer Zhupi. Upgrade Zhupi to open it.",
                "此数据库由更新版本的朱批写入，请先升级。",
            )
        if not executor.migration_plan(loader.graph.leaf_nodes()):
            return
        if loader.applied_migrations:
            path = settings.DATA_DIR / "backups" / f"{timezone.now():%Y%m%d-%H%M%S}.zip"
            path.parent.mkdir(exist_ok=True)
            print(f"Upgrading the database, after a backup to {path}", file=sys.stderr)
            write_backup(path)
        call_command("migrate", verbosity=0, interactive=False)
