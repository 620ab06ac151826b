"""What a preview says is what the import, or its undoing, then does."""

import pytest

from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels
from tests.site.exchange.rows import jsonl, span

FIRST = "[@头痛#symptom*]三天。好些了。\n[@咳#symptom*]\n"
SECOND = "[@头#body_part*]痛三天。好些了。\n[@咳#symptom*]\n"
CONFIG = '{"b": "Event", "d": "Symptom", "y": "Dose", "f1": "Herb"}'


def counts(done):
    found = done["summary"]["counts"]
    return found["labelled"] + found["added_to_known"], found["differing"]


def stored():
    return Annotation.objects.count(), Sentence.objects.filter(state="disputed").count()


def keys(project):
    return {label.name: label.key for label in LabelSet(project).active}


@pytest.fixture
def undo(manager, run_jobs):
    def undo_(done):
        assert manager.post(f"imports/{done['id']}/undo").status_code == 202
        run_jobs()

    return undo_


@pytest.mark.parametrize("mode", ["accepted", "annotations"])
@pytest.mark.parametrize("is_known", [False, True])
def test_a_preview_counts_annotations_and_the_sentences_on_which_they_differ(
    upload, mode, is_known
):
    if is_known:
        upload({"pool": "头痛三天。好些了。\n咳\n"})
    done = upload({"甲.ann": FIRST, "乙.ann": SECOND, "丙.ann": FIRST}, mode=mode)
    assert counts(done) == stored() == (9 if is_known else 6, 1)


def test_a_preview_counts_records_that_name_their_annotators(upload):
    rows = [("a", [span(0, 2)]), ("b", []), ("c", [])]
    done = upload({"a": jsonl(*({"text": "头痛", "annotator": a, "spans": s} for a, s in rows))})
    assert counts(done) == stored() == (3, 1)


def test_a_revision_or_a_later_label_is_no_difference_but_other_spans_are(project, upload):
    upload({"甲.ann": FIRST}, annotator="甲")
    assert counts(upload({"甲.ann": SECOND}, annotator="甲")) == (1, 0)
    add_labels(project, [{"name": "time"}])
    later = SECOND.replace("三天", "[@三天#time*]").replace("好些", "[@好些#course*]")
    assert counts(upload({"乙.ann": later}, create_labels=True))[1] == stored()[1] == 0
    assert counts(upload({"丙.ann": FIRST.replace("咳#symptom", "咳#disease")}))[1] == 2
    assert stored()[1] == 2


def test_five_public_files_as_accepted(shared, upload):
    files = sorted((shared / "corpora/yedda-five-annotators").glob("*.ann"))
    done = upload({f.name: f.read_bytes() for f in files}, create_labels=True)
    assert counts(done) == stored() == (500, 90)


def test_a_text_beside_its_labelled_copy_adds_only_what_the_copy_lacks(project, upload):
    done = upload({"夹/a.txt": "头痛三天。好些了。\n咳\n发热\n", "夹/a.txt.ann": FIRST})
    assert counts(done) == stored() == (2, 0)
    texts = Sentence.objects.order_by("pk").values_list("text", flat=True)
    assert list(texts) == ["头痛三天。好些了。", "咳", "发热"]
    assert list(project.author_set.values_list("name", flat=True)) == ["a"]


def test_a_configurations_keys_apply_or_the_preview_says_why_not(project, upload):
    seen = upload({"a.config": CONFIG}, create_labels=True, preview=True)["summary"]["label_keys"]
    assert {row["label"]: (row["key"], row["note"]) for row in seen} == {
        "Event": ("b", ""),
        "symptom": ("d", "Its key was s."),
        "disease": ("i", "Its key d goes to Symptom."),
        "body_part": ("o", "Its key b goes to Event."),
        "Dose": ("a", "Not y, which confirms a suggestion."),
        "Herb": ("h", "Not f1: a key is one letter."),
    }
    upload({"a.config": CONFIG}, create_labels=True)
    assert keys(project).items() >= {(row["label"], row["key"]) for row in seen}
    assert len(set(keys(project).values())) == 8


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_keys_go_back_once_no_import_asks_for_them(project, upload, undo, order):
    before = keys(project)
    imports = [upload({"a.config": CONFIG}, create_labels=True) for _ in range(2)]
    given = keys(project)
    undo(imports[order[0]])
    assert keys(project) == given != before
    undo(imports[order[1]])
    assert keys(project) == before


def test_undo_spares_a_key_that_was_chosen_since(project, manager, upload, undo):
    done, ids = upload({"a.config": '{"x": "symptom", "z": "disease"}'}), LabelSet(project).ids
    manager.patch(f"labels/{ids['symptom']}", {"key": "m"})
    manager.patch(f"labels/{ids['body_part']}", {"key": "d"})
    undo(done)
    assert keys(project).items() >= {"symptom": "m", "disease": "z", "body_part": "d"}.items()


def test_an_undo_says_what_will_go_and_stay(project, manager, annotator, upload, undo):
    done = upload({"jan": "甲\n乙\n丙\n[@丁#新*]\n"}, create_labels=True)
    upload({"feb": "甲\n"})
    annotator.save(Sentence.objects.get(text="乙"))
    address = f"imports/{done['id']}/undo"
    expected = {"removed": 2, "in_other_imports": 1, "worked_on": 1, "labels": ["新"]}
    assert manager.get(address).json() == expected
    undo(done)
    assert sorted(Sentence.objects.of(project).values_list("text", flat=True)) == ["乙", "甲"]
    assert ("新" in keys(project), manager.get(address).status_code) == (False, 409)
