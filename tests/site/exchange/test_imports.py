from datetime import timedelta
from itertools import repeat

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone
from msgspec import to_builtins

from annotator.corpus.models import Changeset, Document, Sentence
from annotator.exchange import tasks
from annotator.exchange.models import Upload
from annotator.labelling.intake import Intake
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from annotator.suggestions.store import imported_candidates
from tests.site.exchange.rows import jsonl, span

HEADACHE = "[@头痛#symptom*]三天。\n"


def column(project, *fields):
    rows = Sentence.objects.of(project).order_by("pk")
    return list(rows.values_list(*fields, flat=len(fields) == 1))


def notes(upload):
    return {note["kind"]: note["count"] for note in upload["summary"]["notes"]}


def test_threads_become_sentences_that_keep_their_place(project, upload):
    table = "科室,标题,问题,回答\n内科,头痛,三天了。电话13800138000,多休息。 多喝水。\n"
    done = upload({"网站甲.csv": table.encode("gbk")})
    assert (done["state"], notes(done)) == ("imported", {"masked": 1})
    assert column(project, "role", "offset", "text") == [
        ("question", 0, "头痛"),
        ("question", 3, "三天了。"),
        ("question", 7, "电话***********"),
        ("answer", 0, "多休息。"),
        ("answer", 5, "多喝水。"),
    ]
    assert list(Document.objects.values_list("source", "meta")) == [("网站甲", {"科室": "内科"})]


def test_labelled_records_stay_whole_and_every_copy_in_a_file_is_kept(upload, exported):
    line = "[@头痛#Symptom*]。电话13800138000。\n"
    upload({"a.ann": line * 2 + "还没标\n"})
    assert exported() == [("头痛。电话13800138000。", [("头痛", "symptom")])] * 2


def test_a_preview_stores_nothing_and_can_be_changed_and_confirmed(
    project, manager, upload, run_jobs, exported
):
    files = {"a.ann": "[@左[@肺#B*]#部位*]和[@咳#X*][@痰#Y*]\n".encode("gbk")}
    seen = upload(files, preview=True, layers=[])
    summary = seen["summary"]
    assert (seen["state"], column(project, "id")) == ("checked", [])
    assert [(f["format"], f["encoding"]) for f in summary["files"]] == [("yedda", "gb18030")]
    assert summary["samples"][0]["spans"][0] == span(0, 2, "部位")
    assert [label["name"] for label in summary["labels"] if label["is_new"]] == ["部位", "X", "Y"]
    assert summary["notes"][0]["places"] == "a.ann, line 1"

    choices = {"labels": {"部位": "body_part", "Y": ""}, "create_labels": True, "layers": []}
    assert manager.post(f"imports/{seen['id']}/confirm", choices).status_code == 202
    assert manager.post(f"imports/{seen['id']}/confirm", choices).status_code == 409
    run_jobs()
    assert exported() == [("左肺和咳痰", [("左肺", "body_part"), ("咳", "X")])]
    assert notes(manager.get(f"imports/{seen['id']}").json()) == {"nested": 1, "label_dropped": 1}


def test_a_refused_table_offers_its_columns(upload):
    seen = upload({"a.csv": "said,told\n头痛,休息\n"}, preview=True)
    assert (seen["state"], seen["summary"]["files"][0]["columns"]) == ("stopped", ["said", "told"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "bad: The file is empty"),
        (bytes(range(256)), "It is a binary file"),
        ('{"text": "好"}\n{"text"', "bad, line 2: This is not valid JSON"),
        (jsonl({"text": "好"}, {"text": "头痛", "spans": [span(0, 99)]}), "line 2: The span 0–99"),
        ("好 O\n\n药 B-drug\n", "bad, line 3: The label “drug” is unknown"),
    ],
    ids=["empty", "binary", "malformed", "outside", "label"],
)
def test_bad_input_names_cause_and_line_and_changes_nothing(project, upload, content, message):
    failed = upload({"good": HEADACHE, "bad": content})
    assert (failed["state"], failed["job"]["state"]) == ("stopped", "failed")
    assert message in failed["job"]["error"]
    assert not Changeset.objects.exists()
    assert (project.all_labels.count(), project.author_set.count()) == (5, 0)


def test_a_failure_half_way_leaves_no_sentence_or_label_and_can_be_run_again(
    project, manager, upload, run_jobs, monkeypatch
):
    store, calls = Intake.add_documents, []

    def fail_once(intake, documents):
        calls.append(column(project, "id") + list(LabelSet(project).ids)[5:])
        if len(calls) == 2:
            raise OSError("gone")
        return store(intake, documents)

    monkeypatch.setattr(Intake, "add_documents", fail_once)
    monkeypatch.setattr("annotator.exchange.importing.storing.batch_sizes", lambda: repeat(2))
    failed = upload({"a": "".join(f"[@药#drug*]{n}\n" for n in range(3))}, create_labels=True)
    assert (calls, column(project, "id"), project.all_labels.count()) == ([[], []], [], 5)
    manager.post(f"jobs/{failed['job']['id']}/retry")
    run_jobs()
    assert (len(column(project, "id")), "drug" in LabelSet(project).ids) == (3, True)


def test_two_imports_at_once_make_no_duplicate(project, upload, monkeypatch):
    store = Intake.add_documents

    def overtaken(intake, documents):
        monkeypatch.undo()
        upload({"b": "头痛\n"})
        return store(intake, documents)

    monkeypatch.setattr(Intake, "add_documents", overtaken)
    assert notes(upload({"a": "头痛\n发热\n"})) == {"known": 1}
    assert column(project, "text") == ["头痛", "发热"]


@pytest.mark.parametrize("content", ["头痛三天。怎么办？\n", HEADACHE * 2, "[$头痛#symptom*]\n"])
def test_the_same_file_twice_adds_nothing(project, upload, content):
    upload({"a": content})
    before = column(project, "id"), Annotation.objects.current(project).count()
    again = upload({"copy": content.replace("\n", "\r\n")})
    assert again["summary"]["counts"]["known"] == content.count("\n")
    assert (column(project, "id"), Annotation.objects.current(project).count()) == before


def test_duplicates_are_judged_by_document(project, upload):
    done = upload({"a": "头痛。谢谢。\n发热。谢谢。\n头痛。 谢谢。\n"})
    assert (column(project, "text").count("谢谢。"), notes(done)) == (2, {"duplicate": 1})


def test_a_known_text_with_other_labels_is_a_disagreement_even_from_a_file_of_the_same_name(
    project, upload
):
    upload({"a.ann": HEADACHE})
    assert notes(upload({"a.ann": "[@头#body_part*]痛三天。\n"})) == {"relabelled": 1}
    assert column(project, "state", "answers") == [("disputed", 2)]


def test_labels_reach_the_sentences_of_a_known_document(upload, exported):
    upload({"pool": "头痛三天。又发热了。\n"})
    upload({"a.ann": "头痛 三天 。 又 [@发热#symptom*] 了 。\n"})
    assert exported() == [("头痛三天。", []), ("又发热了。", [("发热", "symptom")])]


def test_a_span_across_two_known_sentences_is_not_lost(upload, exported):
    upload({"pool": "头痛！发热！\n"})
    upload({"a.ann": "[@头痛！发热#symptom*]！\n"})
    assert exported() == [("头痛！发热！", [("头痛！发热", "symptom")])]


@pytest.mark.parametrize(
    "format_name", ["jsonl", "bio", "yedda", "brat", "doccano", "label-studio"]
)
def test_an_export_that_comes_back_is_known(project, upload, fetch, annotator, format_name):
    upload({"pool": "头痛三天。又发热了。\n"})
    (dealt,) = annotator.next()
    annotator.save(dealt["id"], (0, 2, "symptom"))
    counts = upload({"back": fetch("export", format=format_name)})["summary"]["counts"]
    assert (counts["known"], counts["sentences"], Annotation.objects.current(project).count()) == (
        1,
        0,
        1,
    )


def test_each_file_is_one_annotator_of_the_same_sentences(project, upload):
    files = {
        "甲.txt.ann": HEADACHE + "[@咳#symptom*]\n",
        "乙.ann": "[@头 痛#symptom*] 三天 。\n咳\n",
    }
    upload(files, mode="annotations")
    assert column(project, "text", "state", "answers") == [
        ("头痛三天。", "accepted", 2),
        ("咳", "accepted", 1),
    ]
    assert set(project.author_set.values_list("name", flat=True)) == {"甲", "乙"}


def test_records_that_name_their_annotators(project, upload):
    rows = [("头痛", "a", [span(0, 2)]), ("发热", "a", []), ("发热", "b", []), ("头痛", "b", [])]
    upload({"crowd": jsonl(*({"text": t, "annotator": a, "spans": s} for t, a, s in rows))})
    assert column(project, "state", "answers") == [("disputed", 2), ("accepted", 2)]


def test_predictions_are_suggestions_for_everyone_and_not_progress(upload, annotator, exported):
    upload(
        {"p": jsonl({"text": "头痛", "spans": [span(0, 2) | {"confidence": 0.5}]})}, split="train"
    )
    upload({"a.ann": "[@发热#symptom*]\n"}, mode="suggestions", split="train")
    shown = {each["text"]: each["suggestions"][0]["confidence"] for each in annotator.next(2)}
    assert (shown, exported()) == ({"头痛": 0.5, "发热": 1}, [])


def stored_suggestions(project):
    ids = column(project, "id")
    found = to_builtins(imported_candidates(ids))
    return [[list(each) for each in found[pk]] if pk in found else None for pk in ids]


def test_suggestions_for_known_sentences_come_and_go_with_their_import(
    project, manager, upload, run_jobs
):
    upload({"pool": "好。头痛。\n"})
    done = upload({"p": jsonl({"text": "好。头痛。", "spans": [span(2, 4)], "model": "crf"})})
    assert stored_suggestions(project) == [None, [[0, 2, LabelSet(project).ids["symptom"], 1]]]
    manager.post(f"imports/{done['id']}/undo")
    run_jobs()
    assert stored_suggestions(project) == [None, None]


def test_given_splits_are_kept_whole_and_their_overlap_is_reported(project, upload):
    done = upload(
        {
            "ner/train.txt": HEADACHE,
            "ner/dev.txt": "咳 S-symptom\n",
            "ner/test.txt": HEADACHE,
            "ner/README": "x",
        }
    )
    assert sorted(column(project, "split", "text")) == [
        ("dev", "咳"),
        ("test", "头痛三天。"),
        ("train", "头痛三天。"),
    ]
    assert notes(done) == {"other_file": 1, "split_overlap": 1}


def test_a_lone_file_named_test_is_not_held_out(upload):
    assert upload({"test.txt": "头痛\n"})["summary"]["files"][0]["split"] == ""


def test_undo_spares_what_people_have_worked_on(project, manager, annotator, upload, run_jobs):
    done = upload({"a": "头痛\n发热\n"})
    (dealt,) = annotator.next()
    annotator.save(dealt["id"])
    manager.post(f"imports/{done['id']}/undo")
    run_jobs()
    undone = manager.get(f"imports/{done['id']}").json()
    assert (undone["state"], undone["job"]["result"]) == ("undone", {"kept_documents": 1})
    assert column(project, "text") == [dealt["text"]]
    assert upload({"a": "头痛\n发热\n"})["summary"]["counts"]["sentences"] == 1


def test_the_file_and_the_whole_report_can_be_fetched(manager, upload, fetch):
    content = "[@未闭合\n" * 9 + HEADACHE
    at = f"imports/{upload({'a.ann': content})['id']}"
    assert fetch(f"{at}/files").decode() == content
    assert "a.ann, line 9\n" in fetch(f"{at}/report").decode()
    manager.delete(at)
    assert manager.get(f"{at}/files").status_code == 400
    assert manager.get(at).json()["state"] == "imported"


def test_files_that_were_never_imported_are_deleted_after_a_week(upload):
    upload({"a": "头痛\n"}, preview=True), upload({"b": "发热\n"})
    paths = [each.files[0][1] for each in Upload.objects.order_by("pk")]
    Upload.objects.update(created_at=timezone.now() - timedelta(days=8))
    tasks.delete_unused_uploads()
    assert [default_storage.exists(path) for path in paths] == [False, True]


def test_five_public_yedda_files_become_five_annotators(project, shared, upload):
    files = sorted((shared / "corpora/yedda-five-annotators").glob("*.ann"))
    upload({f.name: f.read_bytes() for f in files}, mode="annotations", create_labels=True)
    assert column(project, "answers") == [5] * 100
    assert sum(len(each.markup.spans) for each in Annotation.objects.all()) == 1947


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL plans by size")
def test_the_database_learns_how_much_an_import_brought(upload):
    upload({"a.jsonl": jsonl(*({"text": f"头痛{n}天"} for n in range(37)))})
    with connection.cursor() as cursor:
        cursor.execute("SELECT reltuples FROM pg_class WHERE relname = 'corpus_sentence'")
        assert cursor.fetchone() == (37,)
