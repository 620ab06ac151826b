"""Exports and releases while other threads change the project, and when they fail half way."""

import gzip
import io
import json
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import waitress
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection

from annotator.corpus.models import Changeset, Sentence
from annotator.corpus.reading import scan
from annotator.exchange.archive import writing
from annotator.exchange.exporting import releases, selection
from annotator.exchange.models import Release
from annotator.jobs.models import Job
from annotator.projects.label_set import LabelSet
from annotator.storage import stored_files

pytestmark = pytest.mark.django_db(transaction=True)


def in_another_thread(action):
    def run():
        try:
            action()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(run).result()


@pytest.fixture
def half_way(monkeypatch):
    """Have something happen once an export has read two sentences, one query for each."""

    def arrange(action):
        def interrupted(rows, *fields):
            for number, row in enumerate(scan(rows, *fields, size=1), 1):
                yield row
                if number == 2:
                    action()

        monkeypatch.setattr(selection, "scan", interrupted)
        monkeypatch.setattr("nermodels.formats.zips.CHUNK_BYTES", 1)

    return arrange


@pytest.fixture
def corpus(upload):
    upload({"a.ann": "".join(f"[@头痛#symptom*]{n}天\n" for n in range(3))}, split="train")
    upload({"pool": "还没有标\n"}, split="train")
    return upload({"b.ann": "".join(f"[@咳#symptom*]{n}天\n" for n in range(3))}, split="train")


@pytest.fixture(params=["undo", "merge", "fix", "save"])
def change(request, project, corpus, manager, annotator, run_jobs):
    ids, unlabelled = LabelSet(project).ids, Sentence.objects.get(text="还没有标")
    revision = manager.get("review/terms/uses", {"term": "咳"}).json()["revision"]
    fix = {"term": "咳", "label": ids["disease"], "revision": revision}
    actions = {
        "undo": lambda: manager.post(f"imports/{corpus['id']}/undo"),
        "merge": lambda: manager.post(f"labels/{ids['symptom']}/merge", {"into": ids["disease"]}),
        "fix": lambda: manager.post("review/fixes", fix),
        "save": lambda: annotator.save(unlabelled, (0, 1, "disease")),
    }

    def act():
        assert actions[request.param]().status_code < 300
        run_jobs()

    return lambda: in_another_thread(act)


def test_a_download_is_the_corpus_at_its_start(change, half_way, fetch, monkeypatch):
    before = fetch("export")
    half_way(change)
    assert fetch("export") == before
    monkeypatch.undo()
    assert fetch("export") != before


def test_the_command_and_its_counts_are_of_one_moment(change, half_way, capsys):
    call_command("export", "问答", "--to", "jsonl")
    before = capsys.readouterr()
    half_way(change)
    call_command("export", "问答", "--to", "jsonl")
    assert capsys.readouterr() == before
    assert before.err == "Records exported: 6\nSentences not labelled: 1\n"


def test_a_release_and_its_card_are_of_one_moment(change, half_way, manager, run_jobs, fetch):
    before = fetch("export")
    half_way(change)
    manager.post("releases", {"name": "v1"})
    run_jobs()
    (made,) = manager.get("releases").json()
    with zipfile.ZipFile(io.BytesIO(fetch(f"releases/{made['id']}"))) as files:
        assert files.read("corpus.jsonl") == before
        card = json.loads(files.read("data-card.json"))
    assert (card["sentences"], card["unlabelled"]) == (6, 1)
    assert [(s["name"], s["sentences"]) for s in card["sources"]] == [("a", 3), ("b", 3)]
    assert {label["name"]: label["spans"] for label in card["labels"]}["symptom"] == 6


def test_an_archive_is_the_project_at_its_start(change, fetch, monkeypatch):
    def interrupted(*args, **options):
        change()
        return rows_of(*args, **options)

    before, rows_of = gzip.decompress(fetch("archive")), writing.rows_of
    monkeypatch.setattr(writing, "rows_of", interrupted)
    assert gzip.decompress(fetch("archive")) == before
    monkeypatch.undo()
    assert gzip.decompress(fetch("archive")) != before


def test_a_change_that_is_half_applied_is_refused(corpus, manager, run_jobs):
    Changeset.objects.update(unsettled=True)
    assert manager.get("export").status_code == 409
    manager.post("releases", {"name": "v1"})
    run_jobs()
    assert (Job.objects.get(kind="release").state, Release.objects.count()) == ("failed", 0)


def test_a_release_is_not_stored_with_a_document_that_was_purged_meanwhile(
    corpus, manager, run_jobs, monkeypatch
):
    document, make_card = Sentence.objects.get(text="咳0天").document_id, releases.make_card

    def overtaken(*args):
        in_another_thread(lambda: manager.post(f"documents/{document}/purge"))
        return make_card(*args)

    monkeypatch.setattr(releases, "make_card", overtaken)
    job = manager.post("releases", {"name": "v1"}).json()
    run_jobs()
    assert "was being purged" in manager.get(f"jobs/{job['id']}").json()["error"]
    assert not Release.objects.exists()
    assert not [path for path in stored_files() if "releases" in path]

    monkeypatch.undo()
    manager.post(f"jobs/{job['id']}/retry")
    run_jobs()
    assert manager.get("releases").json()[0]["sentences"] == 5


def fail():
    raise OSError("the database has gone")


def test_a_command_that_fails_writes_nothing(corpus, half_way, capsys, tmp_path):
    half_way(fail)
    (folder := tmp_path / "out").mkdir()
    for output in ([], ["-o", folder / "corpus.jsonl"]):
        with pytest.raises(OSError, match="has gone"):
            call_command("export", "问答", "--to", "jsonl", *output)
    assert (capsys.readouterr().out, list(folder.iterdir())) == ("", [])


@pytest.fixture
def url(monkeypatch):
    """The site behind the web server that it really has."""
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", 0)
    server = waitress.create_server(get_wsgi_application(), host="127.0.0.1", port=0, threads=1)
    (thread := threading.Thread(target=server.run)).start()
    yield f"http://127.0.0.1:{server.effective_port}"
    server.task_dispatcher.shutdown()
    server.trigger.pull_trigger(server.close)
    thread.join()


def test_a_download_that_fails_is_a_broken_transfer(project, corpus, manager, half_way, url):
    half_way(fail)
    cookies = {name: cookie.value for name, cookie in manager.cookies.items()}
    with (
        httpx.Client(cookies=cookies, trust_env=False) as client,
        client.stream("GET", f"{url}/api/projects/{project.pk}/export") as response,
    ):
        assert response.status_code == 200
        with pytest.raises(httpx.RemoteProtocolError, match="incomplete chunked read"):
            response.read()


def test_over_http_1_0_a_download_has_its_length_or_is_an_error(corpus, manager, fetch, half_way):
    response = manager.get("export", SERVER_PROTOCOL="HTTP/1.0")
    content = b"".join(response.streaming_content)
    assert (content, int(response["Content-Length"])) == (fetch("export"), len(content))
    half_way(fail)
    manager.raise_request_exception = False
    assert manager.get("export", SERVER_PROTOCOL="HTTP/1.0").status_code == 500
