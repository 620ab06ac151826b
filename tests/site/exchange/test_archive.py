import copy
import gzip
import json
import random
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from msgspec import to_builtins

from annotator.accounts.models import AuditEntry
from annotator.corpus.clock import read_clock
from annotator.corpus.models import Document, Entity, Sentence
from annotator.deletion.projects import abandoned_projects, hidden_project_job_key
from annotator.deletion.tasks import resume_deletions
from annotator.exchange.archive import schema
from annotator.exchange.archive.opening import receive_archive
from annotator.jobs.models import Job
from annotator.labelling.acceptance import settle
from annotator.labelling.assignments import set_checks, start_round
from annotator.labelling.authors import author_of, imported_author
from annotator.labelling.changesets import undo_changeset
from annotator.labelling.decisions import decide, fix_in_bulk, undo_decision
from annotator.labelling.edits import Edit
from annotator.labelling.models import Annotation, Comment, Decision, Round
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Guidelines, Label, Project
from annotator.storage import stored_files
from annotator.suggestions.store import imported_candidates, store_imported
from nermodels.suggestions.proposals import Candidate
from tests.markups import markup_of, triples
from tests.released.answers import shaped_like

ODD = '😀𬌗 \t\r\n\u2028"\\u0000头痛'


@pytest.fixture(autouse=True)
def _inside_a_transaction(monkeypatch):
    monkeypatch.setattr("annotator.deletion.projects.vacuum", lambda report: None)
    monkeypatch.setattr("annotator.labelling.pacing.REST", 0)


@pytest.fixture
def worked_project(project, manager, annotator, teammate, add, add_document, ids, run_jobs):
    """The project, with every kind of work in it."""
    author = author_of(project, manager.user)
    imported_author(project, "annotator")
    add_document(
        ("头痛", [(0, 2, "symptom")]), "二", "三", name="q1", source="论坛", meta={"科": 1}
    )
    undo_changeset(add_document("撤销的")[0], by=None)
    odd, decided, fixed, check = add(ODD, "胃痛", ("感冒", []), ("咳嗽", [(0, 2, "symptom")]))
    store_imported(odd.changeset, [(odd.pk, [Candidate(0, 1, ids["disease"], 0.5)])])
    shown = [{"start": 0, "end": 1, "label": ids["disease"], "confidence": 0.5, "source": "crf"}]
    first = annotator.save(odd, (0, 1, "body_part"), suggested=shown, seconds=2.5).json()
    start_round(project, "第二轮")
    manager.patch("", {"guidelines": "新规范", "overlap_people": 2, "order": "file"})
    project.refresh_from_db()
    annotator.save(odd, (0, 2, "treatment"), base=first["save_id"])
    annotator.post(f"sentences/{odd.pk}/comments", {"text": "拿不准"})
    annotator.save(decided, (0, 1, "body_part"))
    for end in (2, 1):
        decided.refresh_from_db()
        markup = markup_of((0, end, ids["symptom"]))
        last = decide(
            project, author, decided.pk, markup, revision=decided.revision, comment="按规范"
        )
    undo_decision(last)
    teammate.save(decided, (0, 2, "disease"))  # reopens the decision
    for label in (ids["disease"], None):
        seen = {"revision": read_clock(project).revision, "details": {}}
        fix = fix_in_bulk(project, author, "fix", {fixed.pk: [Edit(0, 2, label)]}, **seen)
    undo_changeset(fix, by=None)
    set_checks(project, [check.pk], is_check=True)
    teammate.save(check)
    annotator.save(add("等第二个人", split="test")[0])
    manager.post(f"labels/{ids['treatment']}/merge", {"into": ids["disease"]})
    manager.post(f"labels/{ids['body_part']}/retire")
    manager.post("labels", {"name": "body_part"})
    run_jobs()
    project.refresh_from_db()
    return project


def download(person, **query):
    return b"".join(person.get("archive", query).streaming_content)


def lines_of(archive):
    return [json.loads(line) for line in gzip.decompress(archive).split(b"\n") if line]


def packed(lines):
    return gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode())


@pytest.fixture
def open_archive(admin, run_jobs):
    """Return the new project, or the reason why there is none."""

    def send(archive, name="副本", **fields):
        body = {"file": SimpleUploadedFile("a.zhupi", archive), "name": name, **fields}
        answer = admin.post("/api/archives", body, format="multipart")
        if answer.status_code == 400:
            return answer.json()["detail"]
        run_jobs()
        job = admin.get(f"/api/project-jobs/{answer.json()['id']}").json()
        return job["error"] or Project.objects.get(pk=job["result"]["project"])

    return send


def contents(project):
    """Every column but ids, with labels and authors by their place in order."""
    labels = {pk: place for place, pk in enumerate(LabelSet(project).by_id)}
    authors = list(project.author_set.order_by("id").values_list("pk", flat=True))
    unmoved = {"id", "save_id", "revision", "worked_revision", "through", "undone_at"}

    def plain(row):
        if "shuffle_key" in row:
            row["suggestions"] = imported_candidates([row["id"]]).get(row["id"])
        row = {k: v for k, v in row.items() if k not in unmoved}
        if "markup" in row:
            row["markup"] = triples(row["markup"])
        for name in {"edits", "absences", "suggested", "suggestions"} & row.keys():
            row[name] = to_builtins(row[name])
        for name in {"markup", "edits", "suggested", "suggestions"} & row.keys():
            row[name] = row[name] and [[*s[:2], labels.get(s[2]), *s[3:]] for s in row[name]]
        if row.get("absences"):
            row["absences"] = [[*a[:2], labels.get(a[2])] for a in row["absences"]]
        row["author"] = "author_id" in row and authors.index(row["author_id"])
        row["label"] = labels.get(row.get("label_id") or row.get("merged_into_id"))
        row["in_changeset"] = bool(row.get("changeset_id"))
        return {k: v for k, v in row.items() if not k.endswith("_id")}

    tables = [
        *(model.objects.of(project).order_by("id") for model in (Document, Sentence)),
        *(
            model.objects.filter(project=project).order_by("id")
            for model in (Label, Guidelines, Round)
        ),
        Entity.objects.of(project).order_by("sentence", "start"),
        Annotation.objects.of(project).order_by("sentence", "id"),
        *(
            model.objects.filter(project=project).order_by("sentence", "id")
            for model in (Decision, Comment)
        ),
    ]
    assert all(tables)
    settings = Project.objects.filter(pk=project.pk).values().get() | {"name": 0, "created_at": 0}
    return [plain(settings), *([plain(row) for row in table.values()] for table in tables)]


@pytest.mark.parametrize("batch", [2, 1000])
def test_an_opened_archive_has_all_of_the_projects_work(
    worked_project, manager, open_archive, batch, monkeypatch
):
    monkeypatch.setattr("annotator.exchange.archive.reading.BATCH_ROWS", batch)
    arrived = open_archive(download(manager, metadata=True))
    expected = contents(worked_project)
    assert {row["state"] for row in expected[2]} == {"open", "partial", "disputed", "accepted"}
    assert contents(arrived) == expected
    settle(arrived, Sentence.objects.of(arrived).values_list("pk", flat=True))
    assert contents(arrived) == expected  # so its decisions stand, or not, as they did
    authors = arrived.author_set.order_by("id").values_list("name", "user")
    names = ["manager", "annotator", "file", "annotator (2)", "teammate"]
    assert list(authors) == [(name, None) for name in names]
    assert {"export", "open-archive"} <= set(AuditEntry.objects.values_list("action", flat=True))
    assert list(stored_files()) == []


def test_an_archive_of_version_2_opens_whole(open_archive):
    folder = Path(__file__).parents[2] / "released" / "archive-2"
    archive = (folder / "project.zhupi").read_bytes()
    assert lines_of(archive)[0]["version"] == 2
    expected = json.loads((folder / "contents.json").read_text(encoding="utf-8"))
    arrived = json.loads(json.dumps(contents(open_archive(archive)), default=str))
    assert shaped_like(expected, arrived) == expected


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL plans by size")
def test_the_database_learns_how_much_an_archive_brought(worked_project, manager, open_archive):
    open_archive(download(manager))
    with connection.cursor() as cursor:
        cursor.execute("SELECT reltuples FROM pg_class WHERE relname = 'corpus_sentence'")
        assert cursor.fetchone() == (Sentence.objects.count(),)


def test_metadata_and_accounts_only_on_request(worked_project, manager, annotator, open_archive):
    archive = download(manager)
    assert "科".encode() not in gzip.decompress(archive).split(b"\n", 1)[1]
    assert "already a project" in open_archive(archive, name="")
    arrived = open_archive(archive, link_accounts=True)
    assert Annotation.objects.filter(project=arrived, author__user=annotator.user).count() == 4
    assert [member.user.username for member in arrived.membership_set.all()] == ["admin"]


def test_the_sweep_spares_an_upload_and_clears_a_lost_one(worked_project, manager, run_jobs):
    file = SimpleUploadedFile("a.zhupi", download(manager))
    arriving = receive_archive(file, "副本", link_accounts=False)
    assert abandoned_projects() == []
    Job.objects.create(key=hidden_project_job_key(arriving.pk), state=Job.State.FAILED)
    resume_deletions()
    run_jobs()
    assert abandoned_projects() == list(stored_files()) == list(arriving.all_labels.all()) == []


def annotation(lines):
    return lines[2]["annotations"][0]


def merge_in_a_circle(lines):
    for label in lines[0]["labels"]:
        label.update(retired=True, merged_into=lines[0]["labels"][0]["id"])


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda x: x[0].update(version=schema.VERSION + 1, labels="new"), "newer Zhupi"),
        (lambda x: x[0].update(format="other"), "not a project archive"),
        (lambda x: x[0].update(sentences=10**8), "at most 10,000,000 sentences"),
        (lambda x: x[0]["settings"].update(overlap_share=7), "Shared sentences"),
        (lambda x: x[0]["labels"][0]["fields"].update(colour="url(x)"), "Colour"),
        (lambda x: x[0]["labels"][0]["fields"].update(name="symptom"), "already a label"),
        (lambda x: x[0]["labels"][0].update(merged_into=10**9), "lead to no label"),
        (merge_in_a_circle, "lead to no label"),
        (lambda x: x[0]["authors"].append(x[0]["authors"][0]), "used twice"),
        (lambda x: annotation(x)["spans"][0].__setitem__(1, 99), "line 3: Span 0–99"),
        (lambda x: annotation(x)["spans"].append(annotation(x)["spans"][0]), "overlaps"),
        (lambda x: annotation(x)["spans"][0].__setitem__(2, 10**9), "has the id 1000000000"),
        (lambda x: annotation(x)["spans"][0].__setitem__(0, -1), "line 3: Span -1–2"),
        (lambda x: annotation(x)["spans"][0].extend([[], ["R51"]]), "not in use: codes"),
        (lambda x: annotation(x).update(spans={"relations": [[0, 1, 1]]}), "line 3: A relation"),
        (lambda x: annotation(x).update(spans={"categories": [10**9]}), "has the id 1000000000"),
        (lambda x: annotation(x).update(edits=[[-1, 2, None]]), "line 3"),
        (lambda x: annotation(x).update(edits=[[0, 2, None, 1]]), "line 3"),
        (lambda x: annotation(x).update(edits=[[0, 2, 10**9]]), "has the id 1000000000"),
        (lambda x: x[2].update(suggestions=[[0, 9, annotation(x)["spans"][0][2], 1]]), "Span 0–9"),
        (lambda x: annotation(x).update(author=10**9), "has the id 1000000000"),
        (lambda x: annotation(x).update(created_at="0001-01-01T00:00:00+08:00"), "impossible"),
        (lambda x: x[2].update(text="a\0"), "NUL"),
        (lambda x: x[2].update(text="\ud800"), "line 3"),
        (lambda x: x[1].update(meta={"a": 10**30}), "line 2"),
        (lambda x: x.pop(1), "has no document"),
        (lambda x: x.pop(3), "missing or extra"),
        (lambda x: x.append(x[2]), "missing or extra"),
        (lambda x: x.pop(), "stops short"),
    ],
)
def test_a_spoiled_archive_leaves_nothing(add, manager, admin, open_archive, spoil, reason):
    add(("头痛", [(0, 2, "symptom")]))
    lines = lines_of(download(manager))
    lines.insert(3, {"type": "sentence", "text": "二", "split": "train"})
    lines[-1]["sentences"] = 2
    spoil(lines)
    assert reason in open_archive(packed(lines))
    assert len(admin.get("/api/projects").json()) == Sentence.objects.count() == 1
    assert list(stored_files()) == []
    assert not Project.objects.filter(name="副本").exists()


def test_wrong_and_broken_files(add, manager, open_archive, monkeypatch):
    add(*[str(random.Random(n).random()) for n in range(2000)])
    archive = download(manager)
    for wrong in (b"PK\3\4", "头痛".encode(), gzip.compress(b"[" * 10**5), gzip.compress(b"")):
        assert "not a project archive" in open_archive(wrong)
    assert "stops short" in open_archive(archive[:-9])
    assert "CRC" in open_archive(archive[:-8] + bytes(4) + archive[-4:])
    header = gzip.decompress(archive).split(b"\n")[0] + b"\n"
    assert "32 MB in one line" in open_archive(gzip.compress(header + b" " * 33 * 10**6, 1))
    monkeypatch.setattr(schema, "MAX_UNPACKED_BYTES", 10**5)
    assert "when unpacked" in open_archive(archive)
    monkeypatch.setattr(schema, "MAX_FILE_BYTES", 100)
    assert "at most" in open_archive(archive)


def spoiled_at_random(original, count):
    """Yield copies of an archive's lines, each with one wrong value."""
    chance = random.Random(0)
    values = [None, -1, 0, 1, 2**31, 2**70, 1e308, "", "x" * 300, [], {}, [[]], True]

    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            if isinstance(value[key], dict | list):
                yield from places(value[key])

    for _ in range(count):
        lines = copy.deepcopy(original)
        holder, key = chance.choice(list(places(lines)))
        holder[key] = chance.choice(values)
        yield lines


def test_any_wrong_value_gets_a_clear_answer(worked_project, manager, admin, open_archive):
    original = lines_of(download(manager, metadata=True))
    for turn, lines in enumerate(spoiled_at_random(original, 40)):
        outcome = open_archive(packed(lines), name=str(turn))
        if isinstance(outcome, str):
            assert "unexpected" not in outcome
        else:
            admin.project = outcome
            assert admin.get("dashboard").json()["total"] == 8
