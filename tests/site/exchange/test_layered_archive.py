"""A project with every layer moves whole, and a spoiled archive of one is refused."""

import pytest

from annotator.corpus.models import Entity, Sentence
from annotator.labelling.acceptance import settle
from annotator.labelling.edits import FactEdit
from annotator.labelling.models import Annotation, Decision
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Label
from annotator.review.models import review_state_of, update_review_state
from annotator.terminology.codes import concepts_of, terminology_of
from nermodels.facts import Fact
from nermodels.markup import Markup
from tests.site.exchange.test_archive import (  # noqa: F401
    _inside_a_transaction,
    download,
    lines_of,
    open_archive,
    packed,
    spoiled_at_random,
)
from tests.site.labelling.test_passes import Site, complete, finished, said, site  # noqa: F401
from tests.site.layered_corpus import corpus, worked_sentence  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def worked_project(project, worked_sentence, corpus, manager, run_jobs):
    """With a narrowed relation, a merged value, deleted labels, and one name in two kinds."""
    answers = [
        manager.patch(f"labels/{corpus['treats']}", {"pairs": [[corpus["treatment"]] * 2]}),
        manager.post(f"labels/{corpus['status=absent']}/merge", {"into": corpus["status=present"]}),
        manager.post(f"labels/{corpus['severe']}/retire"),
        manager.post(f"labels/{corpus['body_part']}/retire"),
        manager.post("labels", {"name": "symptom", "kind": "category"}),
        manager.patch("", {"several_categories": True}),
    ]
    assert all(answer.status_code < 300 for answer in answers)
    update_review_state(project, threshold=0.85)
    run_jobs()
    project.refresh_from_db()
    return project


def contents(project):
    """All that layers add to a project, with labels by their place in order."""
    labels = LabelSet(project).by_id
    place = {pk: at + 1 for at, pk in enumerate(labels)}

    def placed(value):
        if isinstance(value, Markup):
            return value.map_labels(place)
        if isinstance(value, FactEdit):
            return value.fact.map_labels(place), value.adds
        if isinstance(value, list | tuple):
            return [placed(each) for each in value]
        if hasattr(value, "label"):
            return value.start, value.end, place.get(value.label)
        return place[value] if type(value) is int else value

    def rows(model, *columns):
        found = model.objects.filter(project=project)
        order = ["id"] if model is Sentence else ["sentence", "id"]
        return placed(list(found.order_by(*order).values_list(*columns)))

    terminology = terminology_of(project)
    return {
        "labels": [
            [a.kind, a.name, a.name_zh, a.key, a.state, a.is_default, a.since_version]
            + placed([a.merged_into_id, a.applies_to, a.pairs])
            + [(s.until_version, placed([s.applies_to, s.pairs])) for s in a.earlier_scopes or ()]
            for a in labels.values()
        ],
        "sentences": rows(Sentence, "text", "state", "markup"),
        "annotations": rows(Annotation, "markup", "edits", "is_current"),
        "decisions": rows(Decision, "markup", "edits"),
        "entities": sorted(map(str, rows(Entity, "text", "label_id", "codes"))),
        "terminology": (terminology.name, list(concepts_of(terminology))),
        "settings": (project.several_categories, review_state_of(project).threshold),
    }


def test_every_layer_arrives(worked_project, manager, admin, open_archive):
    arrived, expected = open_archive(download(manager)), contents(worked_project)
    assert contents(arrived) == expected
    settle(arrived, Sentence.objects.of(arrived).values_list("pk", flat=True))
    assert contents(arrived) == expected
    admin.project = arrived
    assert admin.get("sentences", {"code": "R52"}).json()["count"] == 1
    assert admin.get("sentences", {"code": "R53"}).json()["count"] == 0  # that fix was undone


def test_hidden_codes_arrive_hidden(worked_project, corpus, manager, open_archive, run_jobs):
    manager.post(f"labels/{corpus['layer:codes']}/retire")
    run_jobs()
    arrived = open_archive(download(manager))
    assert contents(arrived) == contents(worked_project)
    assert not Entity.objects.filter(project=arrived, codes__isnull=False).exists()
    assert "R51" in str(contents(arrived)["annotations"])


def test_an_edit_may_have_removed_a_failed_imports_category(worked_project, manager, open_archive):
    revision = Annotation.objects.filter(edits__isnull=False).get()
    gone = Label.objects.latest("pk").pk + 1
    revision.edits = [*revision.edits, FactEdit(Fact(label=gone), adds=False)]
    revision.save()
    arrived = open_archive(download(manager))
    assert Annotation.objects.get(project=arrived, edits__isnull=False).edits


def test_a_disputed_pass_arrives_disputed(site, finished, annotator, teammate, admin, open_archive):
    site.start(annotator, teammate)
    complete(annotator, said("absent"))
    complete(teammate, said("present"))
    arrived = open_archive(download(site.manager))
    admin.project = arrived
    there = Site(arrived, admin, site.run_jobs)
    assert (there.accepted(), there.waiting()) == (site.accepted(), {"disputed": 1})
    passes = [Annotation.objects.filter(project=p).order_by("pk") for p in (site.project, arrived)]
    assert [a.in_pass for a in passes[0]] == [a.in_pass for a in passes[1]]
    events = admin.get(f"sentences/{passes[1][0].sentence_id}").json()["events"]
    assert [event["in_pass"] for event in events] == [False, True, True]


def label(lines, name):
    return next(each for each in lines[0]["labels"] if each["fields"]["name"] == name)


def first_markup(lines):
    return next(line for line in lines if "annotations" in line)["annotations"][0]["spans"]


def edit(lines, **fact):
    """Add an edit to the last sentence's revision."""
    lines[-2]["annotations"][1]["edits"].append({"fact": fact, "adds": True})


def headache(lines, end=3):
    return [1, end, label(lines, "disease")["id"]]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda x: label(x, "treats").update(kind="event"), "line 1"),
        (lambda x: label(x, "treats").update(pairs=[[10**9, 1]]), "no span label has the id"),
        (lambda x: label(x, "treats").update(pairs=[[1]]), "line 1"),
        (lambda x: label(x, "severe").update(applies_to=[label(x, "site")["id"]]), "no span label"),
        (lambda x: label(x, "therapy").update(is_default=True), "Only an attribute"),
        (lambda x: label(x, "severe").update(merged_into=label(x, "site")["id"]), "of their kind"),
        (lambda x: label(x, "layer:codes")["fields"].update(name="icd"), "layer:codes"),
        (lambda x: x[0]["labels"].remove(label(x, "layer:nesting")), "overlaps another"),
        (lambda x: x[0].update(agreement_threshold=2), "line 1"),
        (lambda x: first_markup(x).update(categories=[label(x, "site")["id"]]), "“category”"),
        (lambda x: first_markup(x)["spans"][0][3].append(label(x, "site")["id"]), "“attribute”"),
        (lambda x: first_markup(x)["spans"][0][4].append("R" * 101), "longer than 100"),
        (lambda x: first_markup(x)["relations"][0].__setitem__(0, 1), "to itself"),
        (lambda x: first_markup(x)["relations"][0].__setitem__(0, 9), "is missing"),
        (lambda x: edit(x, span=headache(x, 2**70), code="R51"), "outside its text"),
        (lambda x: edit(x, span=headache(x), label=10**9), "has the id 1000000000"),
        (lambda x: edit(x, span=headache(x), label=label(x, "site")["id"]), "“attribute”"),
        (lambda x: edit(x, span=headache(x), code=""), "a code is empty"),
        (lambda x: edit(x, span=headache(x), tail=headache(x, 4)), "known kinds"),
        (lambda x: edit(x, code="R51"), "known kinds"),
        (lambda x: edit(x), "known kinds"),
        (lambda x: x[2].update(code=x[1]["code"]), "line 3: the code R51 is repeated"),
        (lambda x: x.pop(1), "missing or extra"),
        (lambda x: x[0].pop("terminology"), "missing or extra"),
        (lambda x: x[0]["terminology"].update(codes=10**6), "line 1"),
    ],
)
def test_a_spoiled_layer_is_refused(worked_project, manager, admin, open_archive, spoil, reason):
    lines = lines_of(download(manager))
    spoil(lines)
    assert reason in open_archive(packed(lines))
    assert len(admin.get("/api/projects").json()) == 1


def test_too_large_a_terminology_is_refused(layered, manager, open_archive, monkeypatch):
    monkeypatch.setattr("annotator.exchange.archive.reading.MOST_CHARACTERS", 20)
    assert "at most 20 characters in its terminology" in open_archive(download(manager))


def test_any_wrong_value_gets_a_clear_answer(worked_project, manager, admin, open_archive):
    for turn, lines in enumerate(spoiled_at_random(lines_of(download(manager)), 40)):
        outcome = open_archive(packed(lines), name=str(turn))
        if isinstance(outcome, str):
            assert "unexpected" not in outcome
        else:
            admin.project = outcome
            assert admin.get("dashboard").json()["total"] == 6
