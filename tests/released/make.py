"""`python -m tests.released.make COMMIT` stores what that commit's own code makes and answers."""

import gzip
import io
import json
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from tests.encoders import write_encoder
from tests.livesite import PASSWORD, ROOT, LiveSite, wait_for
from tests.released import history
from tests.released.answers import ask, sign_in

HERE = Path(__file__).parent
PUBLIC_PASSWORD = "only-for-these-tests"
OFFLINE = {"HF_HUB_OFFLINE": "1", "ORT_DISABLE_TELEMETRY": "1"}
PROJECT_PAGES = [
    "members", "imports", "label-changes", "term-lists", "models", "releases", "requeue",
    "review/rounds", "review/fixes", "review/assignments", "review/known-answers",
    "sentences?limit=200", "export?format=bio", "export?format=jsonl&meta=department",
    "export?per_annotator=true",
]  # fmt: skip


def make(commit, scratch, output):
    code = scratch / "code"
    subprocess.run(["git", "archive", "-o", scratch / "code.zip", commit], cwd=ROOT, check=True)
    shutil.unpack_archive(scratch / "code.zip", code)
    program = [sys.executable, str(code / "manage.py")]
    site = LiveSite(scratch / "site", program=program, PYTHONPATH=str(code), **OFFLINE)
    data = site.folder / "data"
    data.mkdir()
    (data / "secret-key").write_text("only-for-these-tests")
    with site:
        site.create_admin()
        projects, people = history.work_on(site)
        token = site.admin.call("POST", "tokens", {"name": "script"})["token"]
        for person in people.values():
            person.call("POST", "password", {"old_password": PASSWORD, "password": PUBLIC_PASSWORD})
            person.call("DELETE", "session")
        wait_for(lambda: _is_idle(data))
    assert _is_idle(data), "a job began as the site stopped: run this again"
    _forget_this_machine(data)
    site.command("backup", output / "backup.zip")
    shutil.make_archive(output / "data", "zip", data)

    with site:  # asking deals sentences, so it comes after the copies
        people = {name: sign_in(site, name, PUBLIC_PASSWORD) for name in people}
        site.admin = people["admin"]
        for project in projects:
            archive = site.admin.get(f"projects/{project.id}/archive?metadata=true")
            (output / f"project-{project.id}.zhupi").write_bytes(archive.raise_for_status().content)
        answers = {q: ask(people, q) for project in projects for q in _questions(project, people)}
    expected = {"password": PUBLIC_PASSWORD, "token": token, "answers": answers}
    content = json.dumps(expected, ensure_ascii=False, indent=1)
    (output / "expected.json").write_text(content + "\n", encoding="utf-8")

    corpus = scratch / "corpus.jsonl"
    rows = history.labelled_rows(history.ACCEPTED + history.HELD_OUT)
    corpus.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    write_encoder(scratch / "encoder", "".join(row["text"] for row in rows))
    command = [sys.executable, "-P", HERE / "make_models.py", corpus, output / "models"]
    subprocess.run(command, cwd=scratch, env=site.environment, check=True)


def _questions(project, people):
    """Yield `person METHOD path [JSON body]`, with those that deal sentences last."""
    here = f"projects/{project.id}"
    yield f"admin GET {here}"
    for path in PROJECT_PAGES:
        yield f"admin GET {here}/{path}"
    for sentence in project.call("GET", "sentences?limit=200")["sentences"]:
        yield f"admin GET {here}/sentences/{sentence['id']}"
    for release in project.call("GET", "releases"):
        yield f"admin GET {here}/releases/{release['id']}"
    for upload in project.call("GET", "imports"):
        if upload["files_kept"]:
            yield f"admin GET {here}/imports/{upload['id']}/files"
    for version in project.call("GET", "learning")["served"]:
        body = {
            "version": version["number"],
            "text": "发热，查了血常规，高血压吃氨氯地平，左膝酸痛。",
        }
        yield f"admin POST {here}/predict {json.dumps(body, ensure_ascii=False)}"
    for name in ("disputed", "unreviewed", "flagged"):
        yield f'reviewer POST {here}/review/queue {{"list": "{name}", "count": 20}}'
    for member in project.call("GET", "members"):
        if member["role"] == "annotator":
            name = member["username"]
            for path in ("my-work?limit=200", "review/feedback", "progress"):
                yield f"{name} GET {here}/{path}"
            if count := project.call("GET", "progress", by=people[name])["assigned"]:
                yield f'{name} POST {here}/queue {{"count": {min(count, 10)}}}'


def _is_idle(data):
    """Whether no job is unfinished, and the scheduler has seen every change."""
    busy = """
        SELECT 1 FROM jobs_job WHERE finished_at IS NULL UNION
        SELECT 1 FROM corpus_clock LEFT JOIN learning_upkeep USING (project_id)
        WHERE checked_revision IS NOT revision
    """
    with closing(sqlite3.connect(data / "zhupi.sqlite3")) as database:
        return not database.execute(busy).fetchall()


def _forget_this_machine(data):
    """Workers and their messages are named after the host, and `zhupi up` needs neither."""
    for file, table in {"zhupi.sqlite3": "jobs_worker", "broker.sqlite3": "message"}.items():
        with closing(sqlite3.connect(data / file)) as database:
            database.executescript(f"DELETE FROM {table}; VACUUM;")


def _unpacked(name, content):
    """Yield a file's name and bytes, and those of each file that is packed inside it."""
    yield name, content
    if content.startswith(b"\x1f\x8b"):
        yield name, gzip.decompress(content)
    elif content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from _unpacked(f"{name}/{member}", archive.read(member))


def check_for_traces(output, scratch):
    worker_host = f"@{socket.gethostname()}"
    traces = [scratch.name, ROOT, sys.prefix, Path.home(), "site-packages", worker_host]
    for file in filter(Path.is_file, output.rglob("*")):
        for name, content in _unpacked(str(file.relative_to(output)), file.read_bytes()):
            if found := [trace for trace in traces if str(trace).encode() in content]:
                sys.exit(f"{name} holds {found}")


def main(commit):
    if (HERE / commit).exists():
        sys.exit(f"{HERE / commit} exists. What a release stored is never made again.")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        output = scratch / "output"
        output.mkdir()
        make(commit, scratch, output)
        check_for_traces(output, scratch)
        shutil.copytree(output, HERE / commit)


if __name__ == "__main__":
    main(*sys.argv[1:])
