"""Runs a command in the checkout's own `.venv`, which is made and filled when that is needed."""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str = "") -> None:
    """Install the project, unless that was done here for the same requirements."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Zhupi needs Python 3.11 or newer. 朱批需要 Python 3.11 或更高版本。")
    lists = [(ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")]
    wanted = hashlib.sha256(b"".join([*lists, os.fsencode(ROOT)])).hexdigest()
    stamp = FOLDER / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="ascii") == wanted:
        return
    print("Installing into .venv, which takes a few minutes the first time.", flush=True)
    pip = [PYTHON, "-m", "pip", "install", "-r", "requirements.txt", "-e", f".{extras}"]
    for step in ([sys.executable, "-m", "venv", FOLDER], pip):
        if subprocess.run(step, cwd=ROOT, check=False).returncode:
            sys.exit("The installation failed for the reason above. Run this again to go on.")
    stamp.write_text(wanted, encoding="ascii")


def become(*arguments: str) -> None:
    """Hand over to the environment's Python, so that signals reach it and its status is ours."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # the console sends Ctrl+C to the child too
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    install(*sys.argv[1:])
