import io
import json
import logging
import zipfile
from datetime import timedelta
from urllib.parse import quote

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import models
from django.utils.timezone import now
from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment as CellNote

from annotator.accounts.models import AuditEntry
from annotator.corpus.models import Changeset, Document, RepeatedDocument, Sentence
from annotator.exchange.models import Release
from annotator.jobs.models import Job
from annotator.labelling.changesets import undo_changeset
from annotator.labelling.models import Author, Claim
from annotator.learning.models import TermList
from annotator.projects.actions import create_project
from annotator.purging.places.text_columns import MASKED, NOT_MASKED
from annotator.purging.tasks import resume_purges
from annotator.storage import stored_files
from annotator.trash.models import PendingDeletion
from annotator.trash.tasks import retry_deletions
from tests.site.traces import SECRET, columns_with, every_row, places_with

pytestmark = pytest.mark.usefixtures("commits")
TABLES = [table for place in MASKED for table in place.tables]


@pytest.fixture
def search(manager, run_jobs):
    """Return the search's address, and its places by name."""

    def search_(text=SECRET):
        address = f"string-searches/{manager.post('string-searches', {'text': text}).json()['id']}"
        run_jobs()
        return address, {place["name"]: place for place in manager.get(address).json()["places"]}

    return search_


@pytest.fixture
def purge(manager, search, run_jobs):
    def purge_(text=SECRET):
        job = manager.post(f"{search(text)[0]}/purge").json()
        run_jobs()
        job = manager.get(f"jobs/{job['id']}").json()
        assert job["state"] == "done", job["error"]

    return purge_


def counts(places):
    return {name: place["count"] for name, place in places.items()}


def test_every_text_column_is_searched_or_declared_free_of_users_text():
    """Add a new column to `MASKED` or `NOT_MASKED`, in `purging/places/text_columns.py`."""
    listed = [(table.table, table.names) for table in TABLES]
    listed += [pair for group in NOT_MASKED.values() for pair in group.items()]
    declared = {f"{table}.{name}" for table, names in listed for name in names.split()}
    kinds = models.CharField | models.TextField | models.JSONField | models.BinaryField
    existing = {
        f"{model._meta.label}.{field.name}"
        for model in apps.get_models()
        if model.__module__.startswith("annotator.") and f"{model._meta.label}.*" not in declared
        for field in model._meta.concrete_fields
        if isinstance(field, kinds | models.FileField) and not field.choices
    }
    assert existing == {name for name in declared if not name.endswith("*")}


@pytest.fixture
def worked_on(project, manager, reviewer, annotator, upload, run_jobs):
    """A project with a row in every table that holds text, and no patient's name yet."""
    marked = "".join(f"[@头痛#symptom*]{n}天\n" for n in range(9))
    upload({"clean.ann": marked}, split="train")
    upload({"clean.csv": "问题,科室\n咳嗽怎么办？,内科\n"})
    upload({"again.csv": "问题,科室\n咳嗽怎么办？,儿科\n"})
    sentence = Sentence.objects.latest("pk")
    annotator.save(sentence, (0, 2, "symptom"))
    annotator.post(f"sentences/{sentence.pk}/comments", {"text": "拿不准"})
    case = f"review/cases/{sentence.pk}"
    reviewer.post(case, {"spans": [], "revision": reviewer.get(case).json()["revision"]})
    Claim.objects.create(sentence=sentence, author=Author.objects.first(), kind="assigned")
    manager.post("review/rounds", {"name": "试标"})
    manager.patch("", {"guidelines": "第二版"})
    label = project.all_labels.get(name="treatment")
    manager.post(f"labels/{label.pk}/rename", {"name": "therapy"})
    terms = SimpleUploadedFile("terms.txt", "发热\tsymptom\n".encode())
    manager.post("term-lists", {"file": terms}, format="multipart")
    manager.patch("learning", {"model": "lexicon"})
    manager.post("training")
    manager.post("releases", {"name": "clean"})
    run_jobs()
    return sentence


def test_the_string_leaves_every_column_and_nothing_else_changes(project, worked_on, search, purge):
    expected = set()
    for table in TABLES:
        row = table.rows(project).order_by("pk").first()
        assert row, f"the fixture makes no {table.table}"
        for name in table.names.split():
            value = getattr(row, name)
            if name == "terms":
                value = [*value, [SECRET, None]]
            elif isinstance(value, str):
                value = f"甲{SECRET}乙"
            elif isinstance(value, list):
                value = [*value, f"甲{SECRET}乙"]
            else:
                value = (value or {}) | {f"{SECRET}的": [f"甲{SECRET}乙"]}
            type(row)._base_manager.filter(pk=row.pk).update(**{name: value})
            expected.add(f"{table.table}.{name}")
    assert columns_with(SECRET) == expected
    before, files = every_row(), {name for name in stored_files() if "/exchange/" in name}
    assert set(search()[1]) == {place.name for place in MASKED} | {"models"}
    purge()
    assert places_with(SECRET) == []
    assert set(stored_files()) == files
    after = every_row()
    changed = {
        f"{table}.{column}": (old, after[table][pk][column])
        for table, rows in before.items()
        for pk, row in rows.items()
        for column, old in row.items()
        if old != after[table][pk][column]
    }
    assert changed.pop("learning.TermList.terms")[1] == [
        ["发热", TermList.objects.get().terms[0][1]]
    ]
    for column in expected & changed.keys():
        old, new = changed.pop(column)
        assert json.dumps(new, sort_keys=True, ensure_ascii=False) == json.dumps(
            json.loads(json.dumps(old, ensure_ascii=False).replace(SECRET, "×××")),
            sort_keys=True,
            ensure_ascii=False,
        )
    # The model may have taken the name from the term list, and caches are told to start afresh.
    assert {column.rpartition(".")[0] for column in changed} <= {
        "learning.Version", "learning.LearningState", "corpus.Clock", "corpus.Sentence",
    }  # fmt: skip
    assert {c for c in changed if c.startswith("corpus.Sentence")} == {"corpus.Sentence.revision"}


def test_the_preview_says_what_goes_and_only_that_goes(
    project, manager, worked_on, upload, search, purge, run_jobs, caplog
):
    caplog.set_level(logging.DEBUG, "annotator")
    kept = set(Document.objects.values_list("pk", flat=True))
    upload({"名单.csv": f"问题,姓名\n腰疼怎么办？,{SECRET}\n"})
    kept.add(Document.objects.latest("pk").pk)
    undone = upload({f"{SECRET}.txt": f"{SECRET}头晕。\n"})
    manager.post(f"imports/{undone['id']}/undo")
    upload({"seen.txt": f"{SECRET}失眠。\n"}, preview=True)
    upload({"a.ann": f"[@{SECRET}#disease*]来了\n"}, split="train")
    manager.post(f"sentences/{worked_on.pk}/comments", {"text": f"和{SECRET}的一样"})
    manager.post("training")
    manager.post("releases", {"name": "named"})
    default_storage.save(
        f"projects/{project.pk}/exchange/uploads/lost", ContentFile(SECRET.encode())
    )
    run_jobs()
    _, places = search()
    assert counts(places) == {
        "documents": 2, "uploads": 4, "releases": 1, "metadata": 1, "comments": 1,
        "import_records": 3, "audit": 1, "models": 2, "unlisted_files": 1,
    }  # fmt: skip
    hidden, live = places["documents"]["hits"]
    assert (hidden["title"], hidden["sentence"]) == ("In an undone or unfinished import", None)
    assert live == {
        "title": "Sentences: 1, annotations: 1",
        "excerpt": {"before": "", "match": SECRET, "after": "来了"},
        "sentence": Sentence.objects.latest("pk").pk,
    }
    purge()
    assert places_with(SECRET) == []
    assert set(Document.objects.values_list("pk", flat=True)) == kept
    assert Document.objects.get(pk=max(kept)).meta == {"姓名": "×××"}
    uploads = {each["title"]: each["files_kept"] for each in manager.get("imports").json()}
    assert uploads == {
        "clean.ann": 1, "clean.csv": 1, "again.csv": 1, "名单.csv": 0, "×××.txt": 0, "a.ann": 0,
    }  # fmt: skip
    assert [r.name for r in Release.objects.exclude(path="")] == ["clean"]
    assert AuditEntry.objects.get(action="purge").summary[0].startswith("Purged a string (Doc")
    assert search()[1] == {}
    assert places_with(SECRET) == []  # searching again has not stored it
    assert SECRET not in caplog.text


@pytest.mark.parametrize(
    ("sentences", "text", "is_found"),
    [
        (["我叫欧阳", "锋，头痛"], SECRET, True),
        (["我叫欧 阳\u3000锋"], SECRET, True),
        (["欧<b>阳</b>&#38155;"], SECRET, True),
        (["电话１３８ 1234 5678"], "13812345678", True),
        (["电话138-1234-5678"], "138 1234 5678", True),
        (["电话13812345678"], "138-1234-5678", True),
        (["seen by Dr.", "LI  NA"], "Dr. Li Na", True),
        (["insulin and"], "Lina", False),
        (["a+b (c)"], "a+b (c", True),
        (["aab"], "a.b", False),
        (["欧阳，锋"], SECRET, False),
    ],
)
def test_how_a_string_is_matched(add_document, search, sentences, text, is_found):
    add_document(*sentences)
    assert ("documents" in search(text)[1]) == is_found


def test_abandoned_imports_and_numbers_in_metadata_are_reached(add_document, manager, purge):
    changeset, _ = add_document("电话13812345678")
    Changeset.objects.filter(pk=changeset.pk).update(state="abandoned")
    add_document("头痛", meta={"tel": [13812345678, 7]}, source="来电13812345678")
    assert manager.get("facets").json()["sources"] == ["来电13812345678"]
    purge("13812345678")
    assert places_with("13812345678") == []
    assert Document.objects.get().meta == {"tel": ["×" * 11, 7]}
    assert manager.get("facets").json()["sources"] == ["来电" + "×" * 11]


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", compression) as archive:
        for name, body in files.items():
            archive.writestr(name, body)
    return content.getvalue()


def workbook(name, where):
    book = Workbook()
    book.active.append(["问题", "姓名"])
    book.active.append(["头痛怎么办？", name if where == "cell" else "某人"])
    if where == "note":
        book.active["A2"].comment = CellNote(name, "护士")
    elif where == "runs":
        book.active["D9"] = CellRichText(name[0], TextBlock(InlineFont(b=True), name[1:]))
    elif where == "sheet":
        book.create_sheet(name)
    book.save(content := io.BytesIO())
    return content.getvalue()


def table(name, rows=1):
    return "问题,姓名\r\n" + "头痛怎么办？,某人\r\n" * rows + f"咳嗽怎么办？,{name}\r\n"


FILES = {
    "utf-8.csv": lambda name: table(name).encode("utf-8-sig"),
    "gbk.csv": lambda name: table(name).encode("gb18030"),
    "big5.txt": lambda name: f"病人{name}頭痛三天，沒有發燒。".encode("big5hkscs"),
    "utf-16.csv": lambda name: table(name).encode("utf-16"),
    "mixed.csv": lambda name: table("某人", 9000).encode() + table(name).encode("gb18030"),
    "escaped.jsonl": lambda name: json.dumps({"text": "头痛", "who": {"name": name}}),
    "damaged.json": lambda name: json.dumps([{"text": "头痛", "who": name}])[:-2],
    "tokens.jsonl": lambda name: json.dumps({"tokens": list(name), "tags": ["O"] * 3}),
    "link.html": lambda name: f'<p><a href="/u/{quote(name)}">头痛</a></p>',
    "marks.ann": lambda name: f"[@{name[0]}#disease*]{name[1:]}头痛\n",
    "tags.bio": lambda name: "".join(f"{c}\tO\n" for c in name) + "痛\tB-symptom\n",
    "two-tags.bio": lambda name: "".join(f"{c}0 O O\n" for c in name) + "痛0 B-symptom B-disease\n",
    "cell.xlsx": lambda name: workbook(name, "cell"),
    "note.xlsx": lambda name: workbook(name, "note"),
    "runs.xlsx": lambda name: workbook(name, "runs"),
    "sheet.xlsx": lambda name: workbook(name, "sheet"),
    "readme.zip": lambda name: zipped({"a.txt": "头痛", "README.md": name.encode("gb18030")}),
    "member.zip": lambda name: zipped({f"{name}/a.txt": "头痛"}),
    "nested.zip": lambda name: zipped({"in.zip": zipped({"a.xlsx": workbook(name, "cell")})}),
}


@pytest.mark.parametrize("name", FILES)
def test_an_uploaded_file_goes_if_it_holds_the_string_and_only_then(manager, upload, purge, name):
    upload({f"other-{name}": FILES[name]("王重山")}, preview=True)
    files = list(stored_files())
    upload({name: FILES[name]("洪七公")}, preview=True)
    purge("洪七公")
    assert list(stored_files()) == files
    assert [each["title"] for each in manager.get("imports").json()] == [f"other-{name}"]
    assert places_with("洪七公") == []


def test_a_string_is_found_where_a_long_file_is_cut_up(upload, search, monkeypatch):
    monkeypatch.setattr("annotator.purging.file_contents._CHUNK", 2)
    upload({"a.csv": table(SECRET, 9)}, preview=True)
    assert "uploads" in search()[1]


def test_a_file_in_an_encoding_that_is_refused_is_searched_too(upload, search):
    upload({"a.txt": "Frau Müller hat seit drei Tagen Rückenschmerzen.".encode("cp1252")})
    assert ("uploads" in search("müller")[1], search(SECRET)[1]) == (True, {})


def test_an_upload_that_cannot_be_read_is_named_and_goes(upload, search, purge):
    upload({"a.zip": zipped({"a.txt": SECRET * 50}, zipfile.ZIP_BZIP2)}, preview=True)
    assert "cannot be read" in search()[1]["uploads"]["hits"][0]["title"]
    purge()
    assert list(stored_files()) == []


def test_a_model_is_found_after_its_source_has_gone(project, manager, add, search, purge, run_jobs):
    (named,) = add((f"{SECRET}来了", [(0, 3, "disease")]))
    add(*((f"头痛{n}天", [(0, 2, "symptom")]) for n in range(5)))
    manager.patch("learning", {"model": "lexicon"})
    manager.post("training")
    run_jobs()
    undo_changeset(named.changeset, by=None)
    named.document.delete()
    assert counts(search()[1]) == {"models": 1}
    assert search("洪七公")[1] == {}
    purge()
    assert places_with(SECRET) == []


def test_masking_spares_what_the_program_needs_and_who_did_what(project, manager, upload, purge):
    imported = upload({"a.ann": "[@头痛#symptom*]\n"}, mode="accepted")
    manager.patch("", {"guidelines": "Ted and the manager"})
    for text in ("ted", "manager"):
        purge(text)
    assert manager.get("").json()["guidelines"] == "××× and the ×××××××"
    assert manager.get(f"imports/{imported['id']}").json()["choices"]["mode"] == "accepted"
    assert {entry.actor for entry in AuditEntry.objects.all()} == {"manager"}


def test_names_that_are_masked_alike_stay_distinct(manager, add, purge, run_jobs):
    add(("头痛", [(0, 2, "symptom")]))
    for name in (SECRET, "洪七公"):
        manager.post("releases", {"name": name})
        run_jobs()
        purge(name)
        assert places_with(name) == []
    first, second = Release.objects.order_by("pk")
    assert (first.name, second.name) == ("×××", f"×××-{second.pk}")


def test_a_purge_needs_a_preview_that_is_still_true(manager, secret, upload, search, run_jobs):
    address, _ = search()
    upload({"new.txt": f"{SECRET}失眠"})
    assert manager.post(f"{address}/purge").status_code == 409
    waiting = manager.post("string-searches", {"text": SECRET}).json()["id"]
    assert manager.post(f"string-searches/{waiting}/purge").status_code == 409
    assert manager.post(f"{search('洪七公')[0]}/purge").status_code == 409
    address, _ = search()
    assert [manager.post(f"{address}/purge").status_code for _ in range(2)] == [202, 409]
    run_jobs()
    assert places_with(SECRET) == []  # the other searches' findings too
    assert AuditEntry.objects.filter(action="purge").count() == 1


def test_findings_expire_and_stay_in_their_project(admin, manager, secret, search):
    address, _ = search()
    admin.project = create_project("other")
    assert admin.get(address).status_code == admin.post(f"{address}/purge").status_code == 409
    assert not [column for column in columns_with(SECRET) if column.startswith(("jobs", "acc"))]
    PendingDeletion.objects.update(due_at=models.F("due_at") - timedelta(hours=1))
    retry_deletions()
    assert list(stored_files()) == []
    assert "expired" in manager.get(address).json()["detail"]


def test_another_project_keeps_the_string(project, admin, secret, purge):
    admin.project = create_project("other")
    admin.patch("", {"guidelines": SECRET})
    purge()
    assert columns_with(SECRET) == {"projects.Project.guidelines"}


@pytest.mark.parametrize("text", ["", " ", "锋", "××", "。 ，", "a\0b", "长" * 201])
def test_a_string_that_names_nothing_is_refused(manager, text):
    assert manager.post("string-searches", {"text": text}).status_code == 400


def test_a_purge_that_is_cut_off_is_finished(
    manager, secret, upload, search, run_jobs, monkeypatch
):
    upload({"a.txt": f"{SECRET}失眠"})
    manager.post(f"{search()[0]}/purge")
    with monkeypatch.context() as patch:
        patch.setattr("annotator.purging.places.stored_files.delete_files", lambda upload: 1 / 0)
        run_jobs()
    assert Job.objects.latest("pk").state == "failed"
    PendingDeletion.objects.update(due_at=now())
    retry_deletions()
    resume_purges()
    run_jobs()
    assert places_with(SECRET) == []


def test_a_purge_whose_string_is_lost_says_so_and_holds_up_no_other(
    manager, secret, search, purge, run_jobs
):
    manager.post(f"{search()[0]}/purge")
    default_storage.delete(Changeset.objects.get(kind="purge").details["phrase"])
    run_jobs()
    assert "Search again" in Job.objects.latest("pk").error[0]
    purge()
    assert places_with(SECRET) == []


def test_each_lines_own_metadata_is_masked_and_its_sentence_still_named(upload, purge):
    rows = [
        {"text": text, "meta": {"document": 1, "tel": tel}}
        for text, tel in (("头痛。", 0), ("咳嗽。", 98765))
    ]
    for name in ("a.jsonl", "b.jsonl"):
        upload({name: "\n".join(map(json.dumps, rows))})
    purge("98765")
    last = Sentence.objects.latest("pk")
    assert last.meta["tel"] == "×××××"
    assert RepeatedDocument.objects.get().lines == [{"sentence": last.pk, "meta": last.meta}]


def test_a_killed_workers_model_goes_too(add, purge, settings):
    add(f"{SECRET}头痛")
    folder = settings.DATA_DIR / "models-in-use" / "99999-killed"
    folder.mkdir(parents=True)
    (folder / "lexicon.json").write_text(SECRET, encoding="utf-8")
    purge()
    assert not folder.exists()
