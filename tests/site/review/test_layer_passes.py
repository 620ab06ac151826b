"""Agreement and review when a layer is added, in a pass, to spans that were accepted before."""

import pytest
from django.utils import timezone
from msgspec.structs import replace

from annotator.corpus.spans import markup_to_api
from annotator.labelling.authors import author_of
from annotator.labelling.passes import start_pass
from annotator.projects.label_set import LabelSet
from annotator.review.models import Suspect, update_review_state
from nermodels.markup import Markup
from tests.site.labelling.test_passes import complete
from tests.site.layers import DRUG, TEXT, add_layers
from tests.site.review.measuring import accepted_markup, decide_as, headache, treated


def said(*attributes, category="therapy"):
    return treated(headache(*attributes, codes=()), category=category).without({"treats"})


@pytest.fixture
def pass_by(project):
    """Add attributes, and give every accepted sentence to all of some people."""

    def start(*people):
        add_layers(project, "attribute")
        project.overlap_people, project.overlap_share = 2, 1
        project.save()
        assert start_pass(project, [author_of(project, each.user) for each in people])

    add_layers(project, "category")
    return start


def test_a_pass_counts_in_the_agreement_of_its_layer_alone(
    add, pass_by, annotator, teammate, reviewer
):
    add(*[(TEXT, said())] * 3)
    pass_by(annotator, teammate)
    for status in ("absent", "absent", "possible"):
        complete(annotator, said("status=absent"))
        complete(teammate, said(f"status={status}"))
    report = reviewer.get("review/agreement").json()
    assert (report["overall"]["sentences"], report["couples"], report["by_round"]) == (0, [], {})
    (layer,) = report["layers"]
    assert (layer["layer"], layer["overall"]["f1"]["value"]) == ("attribute", 2 / 3)
    first, *_ = reviewer.get("review/agreement/sentences?layer=attribute").json()["cases"]
    assert [each["name"] for each in first["answers"]] == ["annotator", "teammate"]
    assert [each["kind"] for each in first["differences"]] == ["agreed", "agreed", "label"]


def test_a_pairs_report_says_that_it_leaves_passes_out(
    project, add, pass_by, annotator, teammate, reviewer
):
    add((TEXT, said()))
    pass_by(annotator, teammate)
    first, second = (author_of(project, each.user).pk for each in (annotator, teammate))
    address = f"review/agreement/report?first={first}&second={second}"
    assert "in a pass" not in reviewer.get(address).text
    complete(annotator, said("status=absent"))
    assert "Answers given in a pass are left out" in reviewer.get(address).text


def test_a_dispute_in_a_pass_asks_about_its_layer_alone(
    project, pass_by, mark_twice, annotator, teammate, reviewer
):
    sentence = mark_twice(said(), Markup([DRUG]))
    decide_as(reviewer, sentence, markup_to_api(LabelSet(project).stored(said())))
    spans_before = reviewer.get("review/agreement").json()["overall"]
    pass_by(annotator, teammate)
    complete(annotator, said("status=absent", "severe"))
    complete(teammate, said("status=possible", "severe"))
    (case,) = reviewer.post("review/queue", {}).json()["cases"]
    assert (case["state"], case["in_pass"]) == ("disputed", True)
    found = [(each["layer"], each["kind"]) for each in case["differences"]]
    assert found == [("span", "agreed"), ("span", "agreed"), ("attribute", "label")]
    decide_as(reviewer, sentence, case["proposal"])
    either = [said(f"status={status}", "severe") for status in ("absent", "possible")]
    assert accepted_markup(sentence) in either
    assert reviewer.get("review/agreement").json()["overall"] == spans_before


def test_a_lone_answer_in_a_pass_is_what_a_reviewer_starts_from(
    project, add, pass_by, annotator, reviewer
):
    (sentence,) = add((TEXT, said()))
    project.require_review = True
    project.save()
    pass_by(annotator)
    complete(annotator, said("status=absent"))
    (case,) = reviewer.post("review/queue", {"list": "unreviewed"}).json()["cases"]
    decide_as(reviewer, sentence, case["proposal"])
    assert accepted_markup(sentence) == said("status=absent")


def test_work_in_a_pass_does_not_make_spans_sure(add, pass_by, annotator, teammate, manager):
    annotator.save_markup(add(TEXT)[0], said())
    pass_by(teammate)
    complete(teammate, said("status=absent"))
    assert "sure enough yet" in str(manager.post("review/known-answers", {"count": 1}).json())


def test_a_value_that_did_not_apply_then_is_no_difference(
    layered, mark_twice, add, annotator, teammate, manager
):
    (sentence,) = add(TEXT)
    annotator.save_markup(sentence, Markup([DRUG]))
    severe = LabelSet(layered).ids_by_kind["attribute"]["severe"]
    assert manager.patch(f"labels/{severe}", {"applies_to": None}).status_code == 200
    teammate.save_markup(
        sentence, Markup([replace(DRUG, attributes=frozenset({"severe"})), headache()])
    )
    case = manager.get(f"review/cases/{sentence.pk}").json()
    assert [each["kind"] for each in case["differences"]] == ["missing", "agreed"]


def test_a_suspect_is_not_listed_while_its_pass_waits_for_review(
    project, add, pass_by, annotator, teammate, reviewer
):
    (sentence,) = add((TEXT, said()))
    update_review_state(project, suspects_at=timezone.now())
    row = {"project": project, "sentence": sentence, "markup": sentence.markup, "score": 1}
    Suspect.objects.create(**row, proposal=Markup())
    pass_by(annotator, teammate)
    assert reviewer.get("review/suspects").json()["count"] == 1
    complete(annotator, said("status=absent"))
    complete(teammate, said("status=possible"))
    assert reviewer.get("review/suspects").json()["count"] == 0
