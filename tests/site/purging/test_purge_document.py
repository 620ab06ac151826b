import json
import sqlite3
from unittest.mock import Mock

import pytest
from django.db import connection
from django.utils.timezone import now

from annotator.accounts.models import AuditEntry
from annotator.corpus.models import Changeset, Document, Sentence
from annotator.jobs.models import Job
from annotator.projects.actions import create_project
from annotator.purging.tasks import resume_purges
from annotator.storage import stored_files
from annotator.suggestions.models import StoredProposal
from tests.site.traces import SECRET, places_with

pytestmark = pytest.mark.usefixtures("commits")
QUESTION = f"我叫{SECRET}，电话13812345678。头痛三天了。"
ADVICE = "建议您尽快到当地正规医院做进一步的检查，明确病因以后再对症治疗，祝您早日康复。"


@pytest.fixture
def purge(project, manager, run_jobs):
    def purge_(words=SECRET):
        sentence = Sentence.objects.of(project).filter(text__contains=words).first()
        job = manager.post(f"documents/{sentence.document_id}/purge").json()
        run_jobs()
        return manager.get(f"jobs/{job['id']}").json()

    return purge_


@pytest.fixture
def undo(manager, run_jobs):
    def undo_(imported):
        assert manager.post(f"imports/{imported['id']}/undo").status_code == 202
        run_jobs()

    return undo_


def kept_uploads(manager):
    return sorted(each["title"] for each in manager.get("imports").json() if each["files_kept"])


def texts(project):
    return list(Sentence.objects.of(project).order_by("pk").values_list("text", flat=True))


def test_a_purge_leaves_no_trace(manager, reviewer, secret, run_jobs):
    assert reviewer.post(f"documents/{secret}/purge").status_code == 403
    assert manager.get("dashboard").json()["total"] == 52
    job = manager.post(f"documents/{secret}/purge").json()
    assert manager.get("sentences", {"text": SECRET}).json()["count"] == 0  # before the job
    assert manager.get("terms").json()["terms"] == []
    assert manager.post(f"documents/{secret}/purge").status_code == 404
    run_jobs()
    assert manager.get(f"jobs/{job['id']}").json()["state"] == "done"
    assert places_with(SECRET) == []
    assert manager.get("dashboard").json()["total"] == 50
    assert AuditEntry.objects.get(action="purge").actor == "manager"


def test_a_purge_takes_the_documents_proposals_and_those_of_withdrawn_models(
    secret, propose, purge
):
    others = set(Sentence.objects.exclude(text__contains=SECRET).values_list("pk", flat=True))
    assert propose() > others
    purge()
    left = StoredProposal.objects.values_list("sentence", "suggester__kind")
    assert set(left) == {(pk, "import") for pk in others}


def test_a_purge_reaches_uploads_releases_and_models(manager, upload, purge, run_jobs):
    upload({"other.ann": "[@咳#symptom*]\n"}, split="train")
    manager.post("releases", {"name": "before"})
    run_jobs()
    marked = f"[@{SECRET}#disease*]来了\n" + "".join(f"[@头痛#symptom*]{n}天\n" for n in range(9))
    upload({"a.ann": marked}, split="train")
    upload({"again.txt": f"{SECRET}来了\n"})
    manager.patch("learning", {"model": "lexicon"})
    manager.post("training")
    manager.post("releases", {"name": "after"})
    run_jobs()
    folders = {name.split("/")[2] for name in places_with(SECRET) if name.startswith("projects/")}
    assert folders == {"exchange", "learning"}
    assert purge()["state"] == "done"
    assert places_with(SECRET) == []
    assert manager.get("dashboard").json()["total"] == 10
    assert kept_uploads(manager) == ["other.ann"]
    withdrawn = {each["name"]: each["is_withdrawn"] for each in manager.get("releases").json()}
    assert withdrawn == {"before": False, "after": True}
    assert manager.get("learning").json()["served"] == []


TABLE = f'标题,问题,回答\n求助,"{QUESTION}",{ADVICE}\n请问,孩子咳嗽怎么办？,多喝水。\n'
HTML = TABLE.replace(QUESTION, f"<p>{QUESTION}</p>".replace("头痛", "<b>头痛</b>&nbsp;"))
RIGHT = {"question_columns": ["问题"], "answer_columns": ["回答"], "strip_html": True}


@pytest.mark.parametrize(
    ("content", "wrong"),
    [
        (TABLE, {"question_columns": ["标题"], "answer_columns": []}),
        (TABLE, {"question_columns": ["回答"], "answer_columns": []}),
        (TABLE, {"question_columns": ["问题"], "answer_columns": []}),
        (TABLE, {"format": "text"}),
        (TABLE, RIGHT | {"mask_numbers": False}),
        (HTML, RIGHT | {"strip_html": False}),
        (HTML, {"question_columns": ["标题"], "answer_columns": []}),
        (TABLE.encode("gb18030"), {"question_columns": ["标题"], "answer_columns": []}),
    ],
    ids=["title", "answer", "no-answer", "as-text", "unmasked", "html", "html-title", "gbk"],
)
@pytest.mark.parametrize("only_previewed", [False, True])
def test_a_purge_reaches_what_a_wrong_import_left(
    project, manager, upload, undo, purge, content, wrong, only_previewed
):
    first = upload({"wrong.csv": content}, preview=only_previewed, **wrong)
    if not only_previewed:
        undo(first)
    upload({"right.csv": content}, **RIGHT)
    assert purge()["state"] == "done"
    assert places_with(SECRET) == []
    assert texts(project) == ["孩子咳嗽怎么办？", "多喝水。"]
    assert kept_uploads(manager) == []


def test_a_purge_reaches_a_live_copy_with_html_and_an_earlier_file_of_questions(
    project, upload, purge
):
    upload({"questions.jsonl": json.dumps({"text": QUESTION})}, preview=True)
    upload({"right.csv": HTML}, **RIGHT)
    upload({"html.csv": HTML}, **RIGHT | {"strip_html": False})
    purge()
    assert places_with(SECRET) == []
    assert texts(project) == ["孩子咳嗽怎么办？", "多喝水。"]


def test_a_purge_reaches_the_metadata_of_what_a_wrong_column_leaves_standing(
    project, upload, undo, annotator, purge
):
    content = f'科室,问题\n内科,"{QUESTION}"\n'
    wrong = upload({"wrong.csv": content}, question_columns=["科室"], answer_columns=[])
    annotator.save(Sentence.objects.get())
    undo(wrong)
    undo(upload({"twice.csv": content}, question_columns=["科室"], answer_columns=[]))
    upload({"right.csv": content}, question_columns=["问题"])
    purge()
    assert places_with(SECRET) == []
    assert texts(project) == ["内科"]


def test_a_short_document_is_not_taken_out_of_others_metadata(add_document, purge):
    add_document("内科")
    add_document("头痛", meta={"科室": "内科"})
    purge("内科")
    assert Document.objects.get().meta == {"科室": "内科"}


def test_undoing_an_import_does_not_bring_back_what_is_being_purged(
    project, manager, upload, run_jobs
):
    first = upload({"jan.txt": QUESTION})
    upload({"feb.txt": f"{QUESTION}\n咳嗽。"})
    manager.post(f"imports/{first['id']}/undo")
    manager.post(f"documents/{Document.objects.earliest('pk').pk}/purge")
    run_jobs()
    assert places_with(SECRET) == []
    assert texts(project) == ["咳嗽。"]


@pytest.mark.parametrize("fate", ["imported", "previewed", "undone", "refused"])
def test_a_stock_sentence_takes_nothing_else_with_it(manager, upload, undo, purge, run_jobs, fate):
    other = (
        f"问题,回答\n腰疼怎么办？,{ADVICE}\n" if fate != "refused" else f'{{"text": "{ADVICE}"\n{{'
    )
    name = "other.jsonl" if fate == "refused" else "other.csv"
    unrelated = upload({name: other}, preview=fate == "previewed")
    if fate == "undone":
        undo(unrelated)
    others = list(Document.objects.values_list("pk", flat=True))
    upload({"right.csv": f'问题,回答\n"{QUESTION}",{ADVICE}\n'})
    purge()
    assert places_with(SECRET) == []
    assert kept_uploads(manager) == [name]
    assert list(Document.objects.values_list("pk", flat=True)) == others


def test_examples_and_fixes_go_only_if_they_are_the_documents_own(
    project, manager, add, add_document, purge, run_jobs
):
    (stock,) = add((ADVICE, [(13, 15, "examination")]))
    manager.patch("", {"guidelines": f"▸ {ADVICE} → 无实体"})
    manager.post("releases", {"name": "stock"})
    run_jobs()
    manager.patch("", {"guidelines": f"▸ {ADVICE} → 无实体\n▸ {SECRET}来了 → 无实体"})
    manager.post("releases", {"name": "example"})
    run_jobs()
    add_document(f"{SECRET}来了", ADVICE)
    for term in (SECRET, "检查"):
        Changeset.objects.create(project=project, kind="fix", state="applied", title=term)
    purge()
    assert places_with(SECRET) == []
    assert manager.get("").json()["guidelines"].strip() == f"▸ {ADVICE} → 无实体"
    assert {c.title for c in Changeset.objects.filter(kind="fix")} == {"…", "检查"}
    withdrawn = {each["name"]: each["is_withdrawn"] for each in manager.get("releases").json()}
    assert withdrawn == {"stock": False, "example": True}
    assert texts(project) == [stock.text]


def test_a_purge_reaches_a_release_of_an_import_that_was_undone_long_ago(
    manager, upload, undo, purge, run_jobs
):
    marked = {"a.ann": f"[@{SECRET}#disease*]来了\n"}
    first = upload(marked)
    manager.post("releases", {"name": "v1", "format": "bio"})
    run_jobs()
    undo(first)
    Document.objects.all().delete()  # as the sweep does after a week
    upload(marked)
    purge()
    assert list(stored_files()) == []


def test_a_purge_waits_for_an_import_and_takes_its_copy_too(
    project, secret, add_document, purge, monkeypatch
):
    job = Job.objects.create(
        kind="import", queue="short", project_id=project.pk, state="running", started_at=now()
    )

    def finish_the_import(seconds):
        add_document(f"{SECRET}头痛", f"{SECRET}发热" * 900)
        Job.objects.filter(pk=job.pk).update(state="done", finished_at=now())

    monkeypatch.setattr("annotator.purging.purges.time", Mock(sleep=finish_the_import))
    assert purge()["state"] == "done"
    assert Job.objects.get(pk=job.pk).state == "done"
    assert places_with(SECRET) == []


def test_a_purge_is_not_done_while_a_file_is_open(manager, upload, purge, held_open, run_jobs):
    upload({"a.txt": QUESTION})
    held_open.update(stored_files())
    job = purge()
    assert "could not be deleted yet" in job["error"]
    manager.post(f"jobs/{job['id']}/retry")
    run_jobs()
    assert manager.get(f"jobs/{job['id']}").json()["state"] == "failed"
    held_open.clear()
    resume_purges()
    run_jobs()
    assert Job.objects.latest("pk").state == "done"
    assert places_with(SECRET) == []


def test_a_purge_says_if_a_reader_kept_the_words(secret, purge, run_jobs, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite's files are scrubbed")
    monkeypatch.setattr("annotator.deletion.vacuum.CHECKPOINT_TRIES", 1)
    reader = sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)
    reader.execute("BEGIN")
    reader.execute("SELECT count(*) FROM corpus_sentence").fetchall()
    assert "long reader" in purge()["error"]
    reader.execute("ROLLBACK")
    resume_purges()
    run_jobs()
    assert places_with(SECRET) == []
    assert AuditEntry.objects.filter(action="purge").count() == 1
    reader.close()


def test_a_purge_begun_before_an_upgrade_is_finished(manager, secret, run_jobs):
    manager.post(f"documents/{secret}/purge")
    begun = Changeset.objects.get(kind="purge")
    del begun.details["document"]
    begun.save()
    Job.objects.filter(kind="purge").update(
        key=f"purge-{begun.pk}", params={"changeset_id": begun.pk}
    )
    resume_purges()
    assert Job.objects.filter(kind="purge").count() == 1
    run_jobs()
    assert places_with(SECRET) == []


def test_a_purge_stays_in_its_project(admin, secret):
    admin.project = create_project("other")
    assert admin.post(f"documents/{secret}/purge").status_code == 404
