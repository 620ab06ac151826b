import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.corpus.models import Changeset
from annotator.labelling.changesets import undo_changeset
from annotator.labelling.models import Claim
from annotator.learning import live_lexicons
from annotator.projects.label_set import LabelSet
from annotator.suggestions.store import store_imported
from nermodels.suggestions.proposals import Candidate


@pytest.fixture(autouse=True)
def _file_order(project):
    project.order, project.check_share = "file", 0
    project.save()


def shown(person):
    task, names = person.next()[0], LabelSet(person.project).names
    return [(task["text"][s["start"] : s["end"]], names[s["label"]]) for s in task["suggestions"]]


def upload(person, content, **fields):
    data = {"file": SimpleUploadedFile("术语.txt", content), **fields}
    return person.post("term-lists", data, format="multipart")


def test_the_second_sentence_has_suggestions_with_no_worker(add, annotator, teammate):
    first, _ = add("头痛三天了", "😀𬌗面也头痛")
    assert shown(annotator) == []
    annotator.save(first, (0, 2, "symptom"))
    assert shown(teammate) == shown(teammate) == [("头痛", "symptom")]
    assert teammate.next()[0]["suggestions"][0]["source"] == "lexicon"


def test_a_term_that_keeps_being_rejected_is_no_longer_suggested(add, annotator):
    first, *rest, _ = add("建议检查", *(f"第{n}次检查了" for n in range(5)))
    annotator.save(first, (2, 4, "examination"))
    assert shown(annotator) == [("检查", "examination")]
    for sentence in rest:
        annotator.save(sentence)
    assert shown(annotator) == []


def test_a_revision_replaces_what_was_learnt(add, annotator):
    first, _ = add("高血压十年", "有高血压吗")
    base = annotator.save(first, (0, 3, "symptom")).json()["save_id"]
    assert shown(annotator) == [("高血压", "symptom")]
    annotator.save(first, (0, 3, "disease"), base=base)
    assert shown(annotator) == [("高血压", "disease")]


def test_held_out_answers_never_reach_the_lexicon(add, annotator):
    add(("头痛三天", [(0, 2, "symptom")]), split="test")
    (held_out,) = add("咳嗽三天", split="test")
    add("头痛又咳嗽")
    annotator.save(held_out, (0, 2, "symptom"))
    assert shown(annotator) == []


def test_an_undone_import_is_unlearnt(add, annotator):
    (known,) = add(("头痛三天", [(0, 2, "symptom")]))
    add("还是头痛")
    assert shown(annotator) == [("头痛", "symptom")]
    undo_changeset(Changeset.objects.get(pk=known.changeset_id), by=None)
    assert shown(annotator) == []


def test_imported_suggestions_stand_and_the_gaps_are_filled(project, add, annotator):
    _, open_ = add(("头痛咳嗽", [(0, 2, "symptom"), (2, 4, "symptom")]), "偏头痛和咳嗽")
    disease = LabelSet(project).ids["disease"]
    store_imported(open_.changeset, [(open_.pk, [Candidate(0, 3, disease, 0.9)])])
    assert shown(annotator) == [("偏头痛", "disease"), ("咳嗽", "symptom")]


def test_a_term_list_suggests_from_the_first_sentence(project, add, manager, annotator):
    add("糖尿病能吃阿司匹林吗")
    content = "术语\t类别\r\n糖尿病\t疾病\r\n阿司匹林\t1234\r\n".encode("gbk")
    made = upload(manager, content, label=LabelSet(project).ids["treatment"]).json()
    assert (made["count"], made["labelled"]) == (2, 2)
    assert shown(annotator) == [("糖尿病", "disease"), ("阿司匹林", "treatment")]
    assert manager.delete(f"term-lists/{made['id']}").status_code == 204
    assert shown(annotator) == []


def test_a_term_list_with_an_unknown_label_is_refused_whole(manager):
    answer = upload(manager, "头痛,symptom\n胃,organ\n".encode())
    assert answer.status_code == 400
    assert "line 2" in answer.json()["detail"] and "organ" in answer.json()["detail"]
    assert manager.get("term-lists").json() == []


def test_effort_counts_first_answers_as_they_were_suggested(project, add, annotator, manager):
    one, two = add("头痛咳嗽", "发烧三天")
    (held_out,) = add("恶心呕吐", split="test")
    mark = {"label": LabelSet(project).ids["symptom"], "confidence": 0.9}
    offered = [
        {"start": 0, "end": 2, "source": "lexicon", **mark},
        {"start": 2, "end": 4, "source": "crf v3", **mark},
    ]
    annotator.save(one, (0, 2, "symptom"), (2, 4, "symptom"), suggested=offered, seconds=2)
    base = annotator.save(two, (0, 2, "symptom"), suggested=offered, seconds=4).json()["save_id"]
    annotator.save(two, base=base, seconds=99)
    annotator.save(held_out, seconds=10)
    effort = manager.get("learning/effort").json()
    assert (effort["accepted_share"], effort["untouched_share"]) == (0.75, 0.5)
    assert effort["corrections_per_span"] == pytest.approx(1 / 3)
    assert {s["name"]: s["accepted_share"] for s in effort["sources"]} == {"lexicon": 1, "crf": 0.5}
    assert (effort["assisted"]["seconds"], effort["unassisted"]["seconds"]) == (3, 10)


@pytest.fixture(params=["shared", "reviewed"])
def pilot(request, manager, annotator, teammate):
    """No sentence is accepted on one person's word."""
    shared = {"overlap_people": 2, "overlap_share": 1}
    rules = shared if request.param == "shared" else {"require_review": True}
    assert manager.patch("", rules).status_code == 200


def own_terms(person, sentence):
    task = next(each for each in person.next(10) if each["id"] == sentence.pk)
    Claim.objects.all().delete()  # so that a colleague can be dealt it too
    return [(sentence.text[s["start"] : s["end"]], s["source"]) for s in task["suggestions"]]


@pytest.mark.parametrize("restarted", [False, True])
def test_a_pilot_suggests_to_each_person_their_own_terms(
    pilot, add, annotator, teammate, restarted
):
    first, second, last = add("头痛三天了", "咳嗽两周", "头痛咳嗽发烧")
    (held_out,) = add("发烧一天", split="test")
    assert own_terms(annotator, last) == own_terms(teammate, last) == []
    base = annotator.save(first, (0, 2, "symptom")).json()["save_id"]
    annotator.save(held_out, (0, 2, "symptom"))
    teammate.save(second, (0, 2, "symptom"))
    if restarted:
        live_lexicons._cache_of.cache_clear()
    assert own_terms(annotator, last) == [("头痛", "own")]
    assert own_terms(teammate, last) == [("咳嗽", "own")]
    annotator.save(first, base=base)
    assert own_terms(annotator, last) == []


def test_an_own_term_ends_when_a_reviewer_overrules_it(pilot, add, annotator, reviewer):
    first, last = add("头痛三天了", "还是头痛")
    annotator.save(first, (0, 2, "symptom"))
    assert own_terms(annotator, last) == [("头痛", "own")]
    revision = reviewer.get(f"review/cases/{first.pk}").json()["revision"]
    body = {"spans": [], "revision": revision}
    assert reviewer.post(f"review/cases/{first.pk}", body).status_code == 201
    assert own_terms(annotator, last) == []
