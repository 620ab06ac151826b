import hashlib
import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.accounts.models import AuditEntry
from annotator.corpus.models import Sentence
from annotator.exchange.exporting import releases
from annotator.exchange.models import Release
from annotator.jobs.models import Job
from annotator.labelling.assignments import set_checks
from annotator.labelling.models import Annotation
from annotator.projects.actions import change_project
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels
from annotator.projects.models import Project
from annotator.storage import stored_files
from annotator.trash.tasks import retry_deletions
from nermodels.markup import Markup
from nermodels.spans import Span

CORPUS = "".join(f"[@头痛#symptom*]{n}天\n" for n in range(20))


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture
def disputed(upload):
    upload({"甲.ann": "[@头痛#symptom*]\n[@咳#symptom*]\n", "乙.ann": "[@头#body_part*]痛\n未标\n"})


def test_only_accepted_sentences_are_exported_and_the_rest_are_counted(manager, disputed, fetch):
    assert fetch("export", format="bio").decode() == "咳\tB-symptom\n\n"
    summary = manager.get("export/summary", {"format": "bio"}).json()
    assert (summary["records"], summary["unresolved"], summary["unlabelled"]) == (1, 1, 1)
    assert AuditEntry.objects.filter(action="export", actor="manager").count() == 1


def test_each_annotators_own_spans(disputed, fetch, exported):
    assert unzipped(fetch("export", format="yedda", per_annotator=True)) == {
        "甲.ann": "[@头痛#symptom*]\n[@咳#symptom*]\n",
        "乙.ann": "[@头#body_part*]痛\n",
    }
    assert exported(annotators="乙") == [("头痛", [("头", "body_part")])]


def test_an_annotators_name_cannot_leave_the_zip(upload, fetch):
    upload({"a": CORPUS}, annotator="../c:\\x")
    assert list(unzipped(fetch("export", format="bio", per_annotator=True))) == ["_c__x.bio"]


def test_filters(manager, upload, exported):
    upload({"甲站": "[@头#body_part*][@痛#symptom*]\n"})
    upload({"乙站": "[@咳#symptom*]\n"})
    Sentence.objects.filter(text="咳").update(accepted_at="2020-01-01T12:00Z")
    assert exported(labels="body_part") == [("头痛", [("头", "body_part")]), ("咳", [])]
    assert [text for text, _ in exported(sources="甲站")] == ["头痛"]
    assert [text for text, _ in exported(since="2020-01-01", until="2020-01-02")] == ["咳"]
    assert manager.get("export/options").json()["sources"] == sorted(["甲站", "乙站"])


def test_metadata_stays_in_unless_it_is_chosen(manager, upload, fetch):
    row = {"id": "病案7", "text": "痛", "spans": [], "meta": {"姓名": "某某", "科室": "内科"}}
    upload({"某某": json.dumps(row)})
    assert set(json.loads(fetch("export"))["meta"]) == {"document", "role", "split"}
    chosen = json.loads(fetch("export", meta=["科室", "id"]))["meta"]
    assert (chosen["科室"], chosen["id"], "姓名" in chosen) == ("内科", "病案7", False)
    assert manager.get("export/options").json()["meta"] == ["source", "id", "姓名", "科室"]


def test_the_summary_tells_of_a_later_label_and_of_what_a_format_cannot_hold(project, manager, add):
    add(("[@痛#x*]", []), ("痛", [(0, 1, "symptom")]))
    add_labels(project, [{"name": "drug"}])
    summary = manager.get("export/summary", {"format": "yedda"}).json()
    assert summary["before_a_label"] == 2
    assert [(n["kind"], n["places"]) for n in summary["notes"]] == [("unwritable", "record 1")]


def test_a_split_is_seeded_and_its_test_part_takes_the_held_out_first(upload, fetch):
    upload({"a": CORPUS}, split="train")
    upload({"b": "[@咳#symptom*]\n"}, split="test")
    content = fetch("export", format="yedda", split="7:2:1", seed=3)
    parts = unzipped(content)
    assert {name: text.count("\n") for name, text in parts.items()} == {
        "train.ann": 15,
        "dev.ann": 2,
        "test.ann": 4,
    }
    assert "咳" in parts["test.ann"]
    assert content == fetch("export", format="yedda", split="7:2:1", seed=3)
    assert list(unzipped(fetch("export", split="project"))) == ["train.jsonl", "test.jsonl"]
    assert len(unzipped(fetch("export", folds=3))) == 6


@pytest.mark.parametrize(
    "query", [{"split": "x"}, {"folds": 5}, {"labels": "x"}, {"annotators": "x"}, {"format": "x"}]
)
def test_an_impossible_export_is_refused_before_it_starts(manager, disputed, query):
    assert manager.get("export", query).status_code == 400


@pytest.fixture
def release(manager, run_jobs):
    def release_(name="v1", **selection):
        manager.post("releases", {"name": name, **selection})
        run_jobs()
        return manager.get("releases").json()[0]

    return release_


def test_a_release_has_its_card_and_checksums_and_never_changes(
    manager, annotator, disputed, upload, release, fetch
):
    upload({"pool": "发热\n"}, split="train")
    sentence = Sentence.objects.get(text="发热")
    Sentence.objects.filter(text="未标").delete()
    annotator.next()
    annotator.save(sentence, (0, 2, "symptom"), suggested=[])
    made = release(format="bio")
    content = fetch(f"releases/{made['id']}")
    files = unzipped(content)
    assert hashlib.sha256(content).hexdigest() == made["sha256"]
    assert files.pop("SHA256SUMS").splitlines() == [
        f"{hashlib.sha256(text.encode()).hexdigest()}  {name}" for name, text in files.items()
    ]
    card = json.loads(files["data-card.json"])
    assert (card["sentences"], card["unresolved"]) == (2, 1)
    assert card["assistance"] == {"assisted": 0, "unassisted": 1, "imported": 1}
    assert card["agreement"]["all"].items() >= {"sentences": 1, "exact_f1": 0}.items()
    assert "| symptom | 症状 Symptom | 2 |" in files["data-card.md"]

    upload({"more": CORPUS})
    assert fetch(f"releases/{made['id']}") == content
    assert manager.post("releases", {"name": "v1"}).status_code == 409
    assert upload({"v1.zip": content})["summary"]["counts"]["known"] == 2


def test_stored_layers_are_written_or_reported(project, add, fetch, release):
    add(("肺炎", []))
    ids = LabelSet(project).ids
    nested = Markup([Span(0, 1, ids["body_part"]), Span(0, 2, ids["symptom"])])
    Sentence.objects.update(markup=nested)
    assert [span["end"] for span in json.loads(fetch("export"))["spans"]] == [1, 2]
    files = unzipped(fetch(f"releases/{release(format='bio')['id']}"))
    assert files["corpus.bio"] == "肺\tB-symptom\n炎\tI-symptom\n\n"
    notes = json.loads(files["data-card.json"])["notes"]
    assert [(note["kind"], note["count"]) for note in notes] == [("nested_unwritten", 1)]


def test_a_name_taken_while_a_release_is_written_leaves_no_file(
    project, upload, release, monkeypatch
):
    upload({"a": CORPUS})
    before, make_card = list(stored_files()), releases.make_card

    def overtaken(*args):
        card = make_card(*args)
        Release.objects.create(project=project, name="v1", size=0, card=card, sentence_ids=[])
        return card

    monkeypatch.setattr(releases, "make_card", overtaken)
    release("v1")
    assert "There is already a release named v1." in str(Job.objects.latest("pk").error)
    assert (Release.objects.count(), list(stored_files())) == (1, before)


def test_a_release_that_is_asked_for_twice_is_made_once(manager, upload, run_jobs):
    upload({"a": CORPUS})
    first, second = (manager.post("releases", {"name": "v1"}).json()["id"] for _ in range(2))
    run_jobs()
    assert first == second
    assert list(Job.objects.filter(kind="release").values_list("state", flat=True)) == ["done"]


def test_the_projects_own_split_trains_on_no_held_out_text(manager, upload, fetch):
    fever, cough, pain = (f"[@{word}#symptom*]\n" for word in ("发热", "咳", "痛"))
    spaced = fever.replace("发热", "发 热")
    upload({"train.ann": spaced + cough + CORPUS, "dev.ann": cough + pain, "test.ann": fever})
    assert unzipped(fetch("export", format="yedda", split="project")) == {
        "train.ann": cough + CORPUS,
        "dev.ann": pain,
        "test.ann": fever,
    }
    summary = manager.get("export/summary", {"split": "project"}).json()
    assert (summary["records"], summary["left_out"]) == (23, 2)
    assert summary["parts"] == {"train": 21, "dev": 1, "test": 1}
    assert [(note["kind"], note["count"]) for note in summary["notes"]] == [("leak", 2)]


@pytest.mark.parametrize("query", [{}, {"split": "project"}, {"split": "1:1"}, {"folds": 2}])
def test_the_headline_counts_what_the_files_hold(manager, add, fetch, query):
    add(("[@痛#x*]", []), *((f"痛{n}", [(0, 1, "symptom")]) for n in range(5)))
    summary = manager.get("export/summary", {"format": "yedda", **query}).json()
    assert (summary["records"], summary["left_out"]) == (5, 1)
    files = unzipped(fetch("export", format="yedda", **query)) if query else {}
    assert summary["parts"] == {name[:-4]: text.count("\n") for name, text in files.items()}


def test_an_answer_to_a_check_is_nobodys_work(project, manager, annotator, add, exported):
    (known,) = add(("头痛", [(0, 2, "symptom")]))
    add("发热")
    change_project(project, {"check_share": 1})
    set_checks(project, [known.pk], is_check=True)
    check, _ = annotator.next(2)
    annotator.save(check["id"])
    assert Annotation.objects.filter(is_check=True, is_current=True).count() == 1
    assert exported(per_annotator=True) == [("头痛", [("头痛", "symptom")])]
    assert manager.get("export/options").json()["annotators"] == ["file"]


def test_a_document_that_is_being_purged_is_in_nobodys_export(manager, annotator, add, exported):
    (sentence,) = add("王五头痛")
    annotator.save(sentence)
    manager.post(f"documents/{sentence.document_id}/purge")
    assert exported(per_annotator=True) == []


def test_metadata_is_offered_after_a_move_and_not_after_an_undo(
    manager, admin, upload, fetch, run_jobs
):
    upload({"a.csv": "text,科室\n头痛,内科\n"})
    undone = upload({"b.csv": "text,姓名\n发热,某某\n"})
    manager.post(f"imports/{undone['id']}/undo")
    run_jobs()
    assert manager.get("export/options").json()["meta"] == ["source", "id", "科室"]
    archive = SimpleUploadedFile("a.zhupi", fetch("archive", metadata=True))
    admin.post("/api/archives", {"file": archive, "name": "新"}, format="multipart")
    run_jobs()
    options = admin.get(f"/api/projects/{Project.objects.get(name='新').pk}/export/options")
    assert options.json()["meta"] == ["source", "id", "科室"]


def test_a_release_or_upload_that_another_program_has_open_goes_later(
    manager, upload, release, held_open
):
    done, made = upload({"a": CORPUS}), release()
    held_open.update(stored_files())
    assert manager.delete(f"releases/{made['id']}").status_code == 204
    assert manager.delete(f"imports/{done['id']}").status_code == 204
    assert len(list(stored_files())) == 2
    held_open.clear()
    retry_deletions()
    assert list(stored_files()) == []
