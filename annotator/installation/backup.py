"""A backup: one zip file with every table and stored file, as of one moment."""

import json
import shutil
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from annotator.bulk import batched
from annotator.installation.tables import backed_up_models, dump_table, load_table
from annotator.snapshots import snapshot
from annotator.storage import stored_files
from nermodels.messages import UserError

FORMAT_VERSION = 1
MANIFEST = "zhupi-backup.json"
ATTEMPTS = 3


def write_backup(path: Path) -> None:
    """Write a backup while people go on working. `path` appears only once it is whole."""
    if path.exists():
        raise UserError(f"{path} exists. Choose another name.", f"{path} 已存在，请换一个文件名。")
    unfinished = path.with_name(f"{path.name}.partial")
    unfinished.touch(mode=0o600)
    try:
        if not any(_try_to_write(unfinished) for _ in range(ATTEMPTS)):
            raise UserError(
                "Stored files kept being deleted while they were backed up. Try again later.",
                "备份期间不断有已存储的文件被删除。请稍后重试。",
            )
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def _try_to_write(path: Path) -> bool:
    """Return False if a file was deleted before it was copied, since a table may still name it."""
    loader = MigrationExecutor(connection).loader
    applied = sorted(loader.applied_migrations)
    names = set(stored_files())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, snapshot():
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT_VERSION, "migrations": applied}))
        for name in sorted(names.union(stored_files())):
            try:
                with (
                    default_storage.open(name) as file,
                    archive.open(f"files/{name}", "w", force_zip64=True) as member,
                ):
                    shutil.copyfileobj(file, member)
            except FileNotFoundError:
                if "/learning/" not in name:  # old weights are pruned all day, and are not missed
                    return False
        # Use the migrations' models: before an upgrade, the tables differ from the code's models.
        for model in backed_up_models(loader.project_state(applied).apps):
            name = f"tables/{model._meta.db_table}.jsonl"
            with archive.open(name, "w", force_zip64=True) as member:
                member.writelines(map(b"".join, batched(dump_table(model))))
    return True


def restore_backup(path: Path) -> None:
    """Fill an empty installation, and bring it up to date."""
    try:
        with zipfile.ZipFile(path) as archive:
            _restore(archive)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise UserError(
            f"{path} is not a Zhupi backup, or is damaged: {error}",
            f"{path} 不是朱批的备份文件，或已损坏：{error}",
        ) from error
    call_command("migrate", verbosity=0, interactive=False)


def _restore(archive: zipfile.ZipFile) -> None:
    manifest = json.loads(archive.read(MANIFEST))
    executor = MigrationExecutor(connection)
    loader = executor.loader
    is_newer = manifest["format"] > FORMAT_VERSION
    wanted = [] if is_newer else [(app, name) for app, name in manifest["migrations"]]
    if is_newer or not set(wanted) <= loader.graph.nodes.keys():
        raise UserError(
            "This backup was made by a newer Zhupi. Upgrade Zhupi to restore it.",
            "此备份由更新版本的朱批生成，请先升级。",
        )
    tables = backed_up_models(loader.project_state(list(loader.applied_migrations)).apps)
    # Only users and projects count as data, since merely starting a site adds jobs and workers.
    with_data = [m for m in tables if m._meta.db_table in {"accounts_user", "projects_project"}]
    if any(model._base_manager.exists() for model in with_data):
        raise UserError(
            "This installation holds data. Restore into an empty ZHUPI_DATA folder and database.",
            "当前站点已有数据。请恢复到空的 ZHUPI_DATA 文件夹和数据库中。",
        )
    if damaged := archive.testzip():
        raise zipfile.BadZipFile(damaged)
    # Unapply every migration, then build the schema that the backup was made from.
    executor.migrate([(app, None) for app in {app for app, _ in loader.applied_migrations}])
    newest = dict(sorted(wanted))
    MigrationExecutor(connection).migrate(list(newest.items()))
    for member in archive.infolist():
        folder, *parts = PurePosixPath(member.filename).parts
        if folder == "files":
            name = "/".join(parts)
            default_storage.delete(name)  # left by a restore that was cut off
            with archive.open(member) as stream:
                default_storage.save(name, File(stream, name))
    with transaction.atomic():
        for model in backed_up_models(loader.project_state(wanted).apps):
            with archive.open(f"tables/{model._meta.db_table}.jsonl") as lines:
                load_table(model, lines)
