"""Looking for words in all that a site stores, with none of the product's own code for that."""

import io
import zipfile
from pathlib import Path

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection

from annotator.storage import stored_files

SECRET = "欧阳锋"
ENCODINGS = ("utf-8", "unicode_escape", "gb18030", "utf-16-le")


def holds(content, words):
    if any(words.encode(encoding) in content for encoding in ENCODINGS):
        return True
    # A database's file may end with a zip that one of its rows holds.
    if not (content.startswith(b"PK") and zipfile.is_zipfile(io.BytesIO(content))):
        return False
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        return any(holds(packed.read(name), words) for name in packed.namelist())


def every_row():
    """Each table's rows by their ids."""
    return {
        model._meta.label: {
            row[model._meta.pk.attname]: row for row in model._base_manager.values()
        }
        for model in apps.get_models()
    }


def columns_with(words):
    return {
        f"{table}.{column}"
        for table, rows in every_row().items()
        for row in rows.values()
        for column, value in row.items()
        if words in str(value)
    }


def places_with(words):
    found = sorted(columns_with(words))
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        files = database.parent.glob(f"{database.name}*")
        found += [file.name for file in files if holds(file.read_bytes(), words)]
    for name in stored_files():
        with default_storage.open(name) as file:
            found += [name] * holds(file.read(), words)
    return found
