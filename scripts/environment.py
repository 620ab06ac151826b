"""Runs a command in the checkout's own `.venv`, which is made and filled when that is needed."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERSION = (ROOT / ".python-version").read_text(encoding="ascii").strip()
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def find_python() -> list[str]:
    """The command for the Python in `.python-version`, the newest that all libraries run on."""
    report = "import sys; print('%d.%d' % sys.version_info[:2])"
    for command in ([sys.executable], [f"python{VERSION}"], ["py", f"-{VERSION}"]):
        if shutil.which(command[0]):
            found = subprocess.run([*command, "-c", report], cwd=ROOT, capture_output=True)
            if found.stdout.strip() == VERSION.encode():
                return command
    sys.exit(
        f"Zhupi needs Python {VERSION}. Install it from python.org, beside any other, and run this "
        f"again.\n朱批需要 Python {VERSION}。"
        "请从 python.org 安装（可与其他版本并存），然后重新运行。"
    )


def install(extras: str = "") -> None:
    """Install the project, unless that was done here for the same requirements."""
    names = ("requirements.txt", "pyproject.toml", ".python-version")
    lists = [(ROOT / name).read_bytes() for name in names]
    wanted = hashlib.sha256(b"".join([*lists, os.fsencode(ROOT)])).hexdigest()
    stamp = FOLDER / f"installed{extras}"
    if PYTHON.exists() and stamp.exists() and stamp.read_text(encoding="ascii") == wanted:
        return
    create = [*find_python(), "-m", "venv", FOLDER]
    settings = FOLDER / "pyvenv.cfg"
    if settings.exists() and f"version = {VERSION}.".encode() not in settings.read_bytes():
        create.append("--clear")  # another Python made it
    print("Installing into .venv, which takes a few minutes the first time.", flush=True)
    pip = [PYTHON, "-m", "pip", "install", "-r", "requirements.txt", "-e", f".{extras}"]
    for step in (create, pip):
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
