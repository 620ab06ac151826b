from uuid import uuid4

import pytest

from annotator.api.errors import Conflict
from annotator.corpus.models import Entity, Sentence
from annotator.labelling.authors import author_of
from annotator.labelling.decisions import decide, undo_decision
from annotator.labelling.models import Annotation
from annotator.projects.actions import change_project, create_project
from annotator.projects.label_set import LabelSet
from nermodels.markup import Markup
from tests.markups import markup_of

HEADACHE = (0, 2, "symptom")


@pytest.fixture
def sentence(add):
    return add("头痛三天")[0]


@pytest.fixture
def outcome(project, sentence):
    def read():
        sentence.refresh_from_db()
        named = sentence.markup and LabelSet(project).named(sentence.markup)
        spans = named and [(span.start, span.end, span.label) for span in named.spans]
        assert Entity.objects.count() == len(spans or ())
        return sentence.state, spans

    return read


@pytest.fixture
def doubled(project):
    change_project(project, {"overlap_people": 2, "overlap_share": 1})


def test_one_annotation_is_accepted(annotator, sentence, outcome):
    assert outcome() == ("open", None)
    annotator.save(sentence, HEADACHE)
    assert outcome() == ("accepted", [HEADACHE])


def test_labelled_as_empty_is_not_unlabelled(annotator, sentence, outcome):
    annotator.save(sentence)
    assert outcome() == ("accepted", [])


def test_offsets_count_code_points(add, annotator):
    (sentence,) = add("😀𬌗面头痛")
    annotator.save(sentence, (3, 5, "symptom"))
    assert Entity.objects.get().text == "头痛"


def test_a_save_sent_twice_is_stored_once(annotator, sentence):
    save_id = str(uuid4())
    answers = [annotator.save(sentence, HEADACHE, save_id=save_id).json() for _ in range(2)]
    assert answers == [{"save_id": save_id}] * 2
    assert Annotation.objects.count() == 1


def test_a_revision_is_appended(annotator, sentence, outcome):
    base = annotator.save(sentence, HEADACHE).json()["save_id"]
    annotator.save(sentence, (0, 1, "body_part"), base=base)
    assert outcome() == ("accepted", [(0, 1, "body_part")])
    assert list(Annotation.objects.order_by("id").values_list("is_current", flat=True)) == [
        False,
        True,
    ]
    assert annotator.get("progress").json()["labelled"] == len(annotator.get("my-work").json()) == 1


def test_a_stale_save_is_refused_with_a_choice(annotator, sentence, outcome):
    annotator.save(sentence, HEADACHE)
    refused = annotator.save(sentence)
    assert refused.status_code == 409
    assert [span["end"] for span in refused.json()["spans"]] == [2]
    assert outcome() == ("accepted", [HEADACHE])
    annotator.save(sentence, base=refused.json()["save_id"])
    assert outcome() == ("accepted", [])


def test_a_save_for_another_text_is_refused(annotator, sentence):
    assert annotator.save(sentence, HEADACHE, text="咳嗽三天").status_code == 400
    assert annotator.save(sentence, HEADACHE, text="头痛三天").status_code == 200


def test_a_save_never_goes_under_another_login(annotator, teammate, sentence):
    assert teammate.save(sentence, user=annotator.user.pk).status_code == 401
    assert not Annotation.objects.exists()


@pytest.mark.parametrize(
    ("spans", "words"),
    [
        ([(0, 99, "symptom")], "0–99 is empty or outside its text of 4"),
        ([(2, 2, "symptom")], "2–2 is empty"),
        ([HEADACHE, (1, 3, "disease")], "1–3 overlaps"),
    ],
)
def test_bad_spans_are_refused(annotator, sentence, spans, words):
    assert words in annotator.save(sentence, *spans).json()["detail"]
    assert not Annotation.objects.exists()


def test_another_projects_label_or_sentence_is_refused(admin, sentence):
    other = create_project("中医", template="tcm")
    span = {"start": 0, "end": 2, "label": other.all_labels.first().pk}
    address = f"sentences/{sentence.pk}/annotation"
    assert "not this project's" in admin.put(address, {"spans": [span]}).json()["detail"]
    assert admin.put(f"/api/projects/{other.pk}/{address}", {"spans": []}).status_code == 404


def test_two_people_must_agree(doubled, annotator, teammate, sentence, outcome):
    annotator.save(sentence, HEADACHE)
    assert outcome() == ("partial", None)
    base = teammate.save(sentence).json()["save_id"]
    assert outcome() == ("disputed", None)
    teammate.save(sentence, HEADACHE, base=base)
    assert outcome() == ("accepted", [HEADACHE])


def test_nothing_waits_for_a_person_who_has_left(
    project, manager, annotator, teammate, sentence, outcome
):
    change_project(project, {"overlap_people": None, "overlap_share": 1})
    annotator.save(sentence, HEADACHE)
    assert outcome() == ("partial", None)
    manager.delete(f"members/{annotator.user.pk}")
    assert outcome() == ("accepted", [HEADACHE])


def test_no_sentence_waits_for_a_disabled_account(
    project, admin, annotator, teammate, sentence, outcome
):
    change_project(project, {"overlap_people": None, "overlap_share": 1})
    annotator.save(sentence, HEADACHE)
    assert outcome() == ("partial", None)
    admin.patch(f"/api/users/{teammate.user.pk}", {"is_active": False})
    assert outcome() == ("accepted", [HEADACHE])


def test_review_can_be_required_and_dropped(manager, annotator, sentence, outcome):
    manager.patch("", {"require_review": True})
    annotator.save(sentence, HEADACHE)
    assert outcome() == ("unreviewed", None)
    manager.patch("", {"require_review": False})
    assert outcome() == ("accepted", [HEADACHE])


def test_a_decision_stands_until_it_is_undone_or_an_annotation_is_revised(
    project, doubled, annotator, teammate, reviewer, sentence, outcome
):
    annotator.save(sentence, HEADACHE)
    base = teammate.save(sentence).json()["save_id"]
    judge, spans = author_of(project, reviewer.user), LabelSet(project).stored(markup_of(HEADACHE))

    seen = Sentence.objects.get().revision
    decision = decide(project, judge, sentence.pk, spans, revision=seen)
    assert outcome() == ("accepted", [HEADACHE])
    with pytest.raises(Conflict):
        decide(project, judge, sentence.pk, Markup(), revision=seen)
    undo_decision(decision)
    assert outcome() == ("disputed", None)

    decide(project, judge, sentence.pk, spans, revision=sentence.revision)
    teammate.save(sentence, (0, 2, "disease"), base=base)
    assert outcome() == ("disputed", None)


def test_a_save_can_bring_the_next_sentences_and_brings_the_same_when_repeated(add, annotator):
    add("头痛三天", "咳嗽", "腹泻", "乏力")
    first, shown = annotator.next(2)
    body = {"save_id": str(uuid4()), "next": {"count": 3, "exclude": [shown["id"]]}}
    answer = annotator.save(first["id"], **body).json()
    texts = {task["text"] for task in answer["next"]["sentences"]}
    assert texts == {"头痛三天", "咳嗽", "腹泻", "乏力"} - {first["text"], shown["text"]}
    assert annotator.save(first["id"], **body).json() == answer
    assert Annotation.objects.count() == 1
    assert annotator.save(shown["id"]).json().keys() == {"save_id"}
