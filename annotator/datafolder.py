"""The folder that holds the database, the uploads and the models."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def open_data_folder() -> Path:
    chosen = os.environ.get("ZHUPI_DATA")
    folder = Path(chosen).expanduser() if chosen else user_data_path("zhupi", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()


def stored_secret(folder: Path) -> str:
    """Return this installation's secret, which the first process to ask creates."""
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50), encoding="ascii")
        return path.read_text(encoding="ascii")
