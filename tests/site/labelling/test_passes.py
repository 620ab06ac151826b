"""A layer that is added to a finished corpus, and worked as a pass."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.corpus.models import Sentence
from annotator.labelling.authors import author_of
from annotator.labelling.changesets import undo_changeset
from annotator.labelling.decisions import decide, fix_in_bulk, undo_decision
from annotator.labelling.edits import Edit
from annotator.labelling.models import Annotation
from annotator.projects.actions import change_project
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels
from nermodels.formats.jsonl import record_to_row
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.spans import Span
from tests.site.layers import add_layers

TEXT = "无头痛，服布洛芬"
DRUG = Span(5, 8, "treatment")
PLAIN = Markup([Span(1, 3, "symptom"), DRUG])
VALUES = {"status=present", "status=absent", "status=possible", "severe"}


def said(status, label="symptom"):
    return Markup([Span(1, 3, label, frozenset({f"status={status}"})), DRUG])


class Site:
    def __init__(self, project, manager, run_jobs):
        self.project, self.manager, self.run_jobs = project, manager, run_jobs

    def start(self, *people, **body):
        answer = self.manager.post("pass", {"users": [p.user.pk for p in people], **body})
        assert answer.status_code == 202, answer.json()
        self.run_jobs()

    def import_file(self, record, **choices):
        file = SimpleUploadedFile("a.jsonl", json.dumps(record_to_row(record)).encode())
        form = {"files": [file], "choices": json.dumps({"complete": True, **choices})}
        upload = self.manager.post("imports", form, format="multipart").json()["id"]
        self.run_jobs()
        return upload

    def status(self):
        return self.manager.get("pass").json()

    def waiting(self):
        counts = self.manager.post("review/queue", {"list": "flagged"}).json()["counts"]
        return {name: count for name, count in counts.items() if count}

    def accepted(self):
        """The only sentence's markup and unknown labels, as an export would have them."""
        sentence = Sentence.objects.of(self.project).get()
        record = LabelSet(self.project).record(TEXT, sentence.markup, sentence.labels_version)
        return record.markup, record.unknown_labels

    def decide(self, markup):
        sentence, author = Sentence.objects.get(), author_of(self.project, self.manager.user)
        stored = LabelSet(self.project).stored(markup)
        self.project.refresh_from_db()
        seen = {"revision": sentence.revision, "labels_version": self.project.labels_version}
        return decide(self.project, author, sentence.pk, stored, **seen)

    def relabel(self, label):
        sentence, author = Sentence.objects.get(), author_of(self.project, self.manager.user)
        fixes = {sentence.pk: [Edit(1, 3, LabelSet(self.project).ids[label])]}
        return fix_in_bulk(self.project, author, "头痛", fixes, revision=10**6, details={})


def complete(person, markup, task=None):
    """Save a task as the editor does."""
    task = task or person.next()[0]
    shown = {key: task[key] for key in ("spans", "relations", "categories") if key in task}
    more = {"completes": shown} if task["requeued"] else {}
    more |= {key: task[key] for key in task.keys() & {"pass_from"}}
    return person.save_markup(task["id"], markup, base=task["save_id"], **more)


def reopen(person):
    return person.get(f"sentences/{Sentence.objects.get().pk}/annotation").json()


@pytest.fixture
def site(project, manager, run_jobs):
    return Site(project, manager, run_jobs)


@pytest.fixture
def finished(project, add, annotator):
    """One sentence that the annotator labelled, and then attributes. A pass would share it."""
    annotator.save_markup(*add(TEXT), PLAIN)
    add_layers(project, "attribute")
    change_project(project, {"overlap_people": 2, "overlap_share": 1})


def test_the_work_is_shared_out_evenly_with_the_projects_overlap(
    site, project, add, annotator, teammate
):
    add(*[(f"头痛{n}", [(0, 2, "symptom")]) for n in range(200)])
    add_layers(project, "category")
    change_project(project, {"overlap_people": 2, "overlap_share": 0.2})
    assert [row["sentences"] for row in site.status()["lacking"]] == [200]
    for _ in range(2):  # a repeat finds nothing left to give
        site.start(annotator, teammate)
    ours, theirs = (row["sentences"] for row in site.status()["people"])
    assert abs(ours - theirs) <= 1 and 215 < ours + theirs < 265
    assert [t["id"] for t in annotator.next(5)] == [t["id"] for t in teammate.next(5)]
    complete(annotator, Markup([Span(0, 2, "symptom")], (), frozenset({"therapy"})))
    assert site.status()["people"][0] == {"author": "annotator", "sentences": ours - 1, "done": 1}
    assert site.status()["lacking"] == []


def test_only_sentences_that_lack_the_chosen_labels_are_given(site, project, add, annotator):
    (older,) = add((TEXT, PLAIN))
    (category,) = add_labels(project, [{"kind": "category", "name": "therapy"}])
    add(("头痛", []))
    add_layers(project, "relation")
    site.start(annotator, labels=[category.pk])
    (task,) = annotator.next(5)
    assert (task["id"], task["spans_fixed"]) == (older.pk, True)
    assert "therapy, treats, site" in task["note"]


def test_a_default_is_offered_and_counts_once_it_is_saved(site, finished, teammate):
    site.start(teammate)
    assert site.accepted() == (PLAIN, VALUES)
    (task,) = teammate.next()
    assert [len(span.get("attributes", ())) for span in task["spans"]] == [1, 0]
    complete(teammate, said("present"), task)
    assert site.accepted() == (said("present"), set())


def test_fixed_spans_are_refused_also_in_a_revision(site, finished, teammate):
    site.start(teammate)
    assert "fixed in this pass" in complete(teammate, Markup([DRUG])).json()["detail"]
    assert (
        teammate.save_markup(Sentence.objects.get(), said("absent", "disease")).status_code == 409
    )
    complete(teammate, said("absent"))
    assert reopen(teammate)["spans_fixed"]
    assert complete(teammate, said("absent", "disease"), reopen(teammate)).status_code == 409
    complete(teammate, said("possible"), reopen(teammate))
    assert site.accepted() == (said("possible"), set())


@pytest.mark.parametrize("label", [{"name": "time"}, {"kind": "nesting", "name": "layer:nesting"}])
def test_what_needs_drawing_frees_the_spans_but_changing_one_needs_review(
    site, project, finished, teammate, label
):
    site.start(teammate)
    add_labels(project, [label])
    assert not teammate.next()[0]["spans_fixed"]
    complete(teammate, Markup([DRUG]))
    assert (site.accepted()[0], site.waiting()) == (PLAIN, {"disputed": 1})


def test_two_people_answer_independently_and_agree(site, finished, annotator, teammate):
    site.start(annotator, teammate)
    before = teammate.next()
    complete(annotator, said("absent"))
    assert teammate.next() == before
    complete(teammate, said("absent"))
    assert (site.accepted(), site.waiting()) == ((said("absent"), set()), {})
    saves = Annotation.objects.filter(in_pass__isnull=False)
    assert [(a.in_pass.is_independent, a.is_independent) for a in saves] == [(True, False)] * 2


def test_a_difference_goes_to_review_while_the_spans_stay_accepted(
    site, finished, annotator, teammate
):
    site.start(annotator, teammate)
    complete(annotator, said("absent"))
    complete(teammate, said("present"))
    in_review = (PLAIN, VALUES), {"disputed": 1}
    assert (site.accepted(), site.waiting()) == in_review
    assert (site.status()["disputed"], site.status()["lacking"]) == (1, [])
    decision = site.decide(said("possible"))
    assert (site.accepted(), site.waiting()) == ((said("possible"), set()), {})
    undo_decision(decision)
    assert (site.accepted(), site.waiting()) == in_review
    complete(teammate, said("absent"), reopen(teammate))
    assert (site.accepted(), site.waiting()) == ((said("absent"), set()), {})


def test_required_review_holds_back_only_the_new_layer(site, project, finished, teammate):
    change_project(project, {"require_review": True})
    site.start(teammate)
    complete(teammate, said("absent"))
    assert (site.accepted(), site.waiting()) == ((PLAIN, VALUES), {"unreviewed": 1})
    decision = site.decide(PLAIN)
    assert site.accepted() == (PLAIN, set())
    undo_decision(decision)
    for is_required in (False, True):
        change_project(project, {"require_review": is_required})
        undo_decision(site.decide(PLAIN))
        assert (site.accepted(), site.waiting()) == ((said("absent"), set()), {})


def test_review_waits_for_the_second_person_until_they_leave(
    site, project, manager, finished, annotator, teammate
):
    change_project(project, {"require_review": True})
    site.start(annotator, teammate)
    complete(annotator, said("absent"))
    assert site.waiting() == {}
    manager.delete(f"members/{teammate.user.pk}")
    assert site.waiting() == {"unreviewed": 1}


def test_the_sentences_of_someone_who_leaves_can_be_given_again(
    site, manager, finished, annotator, teammate
):
    site.start(teammate)
    manager.delete(f"members/{teammate.user.pk}")
    assert manager.post("pass", {"users": [teammate.user.pk]}).status_code == 400
    site.start(annotator)
    assert len(annotator.next()) == 1


@pytest.mark.parametrize("is_first_annotator", [True, False])
def test_work_that_arrives_after_the_withdrawal_is_kept(
    site, manager, finished, annotator, teammate, is_first_annotator
):
    late, early = (annotator, teammate) if is_first_annotator else (teammate, annotator)
    site.start(late, early)
    (task,) = late.next()
    complete(early, said("absent"))
    manager.delete("requeue")
    assert late.next() == []
    complete(late, said("present"), task)
    assert (site.accepted()[0], site.waiting()) == (PLAIN, {"disputed": 1})


@pytest.mark.parametrize("require_review", [True, False])
def test_a_withdrawn_pass_that_nobody_had_begun_still_leaves_the_spans_accepted(
    site, project, manager, finished, annotator, teammate, require_review
):
    change_project(project, {"require_review": require_review})
    site.start(annotator, teammate)
    (ours,), (theirs,) = annotator.next(), teammate.next()
    manager.delete("requeue")
    assert complete(teammate, Markup([DRUG]), theirs).status_code == 409
    complete(teammate, said("absent"), theirs)
    complete(annotator, said("present"), ours)
    assert (site.accepted()[0], site.waiting()) == (PLAIN, {"disputed": 1})


def test_a_span_drawn_for_an_earlier_pass_is_not_refused_by_a_later_one(
    site, project, manager, finished, teammate
):
    add_labels(project, [{"name": "time"}])
    site.start(teammate)
    (task,) = teammate.next()
    manager.delete("requeue")
    site.decide(PLAIN)
    add_layers(project, "category")
    site.start(teammate)
    complete(teammate, timed := Markup([*PLAIN.spans, Span(0, 1, "time")]), task)
    assert (site.accepted()[0], site.waiting()) == (timed, {})


def test_a_revision_begun_before_the_pass_goes_to_a_reviewer(site, finished, annotator):
    task = reopen(annotator)
    site.start(annotator)
    assert complete(annotator, Markup([DRUG]), task).status_code == 200
    assert (site.accepted()[0], site.waiting()) == (PLAIN, {"disputed": 1})


def test_revising_an_earlier_pass_leaves_a_disputed_later_one_accepted(
    site, project, finished, annotator, teammate, reviewer
):
    site.start(reviewer)
    complete(reviewer, said("absent"))
    add_layers(project, "category")
    site.start(annotator, teammate)
    complete(annotator, Markup(said("absent").spans, (), frozenset({"therapy"})))
    complete(teammate, said("absent"))
    complete(reviewer, said("possible"), reopen(reviewer))
    assert (site.accepted()[0], site.waiting()) == (said("absent"), {"disputed": 1})


@pytest.mark.parametrize("imported", [Markup([DRUG]), said("present")], ids=["dispute", "same"])
def test_a_default_that_is_saved_outlasts_an_import_that_is_undone(
    site, finished, teammate, imported
):
    site.start(teammate)
    (task,) = teammate.next()
    upload = site.import_file(Record(TEXT, imported))
    assert site.accepted()[0] == (imported if imported == said("present") else None)
    complete(teammate, said("present"), task)
    site.manager.post(f"imports/{upload}/undo")
    site.run_jobs()
    assert (site.accepted(), site.waiting()) == ((said("present"), set()), {})


def test_removing_a_value_outlasts_a_decision_that_did_so_too(site, finished, teammate):
    site.start(teammate)
    site.decide(said("absent"))
    (task,) = teammate.next()
    decision = site.decide(PLAIN)
    complete(teammate, PLAIN, task)
    undo_decision(decision)
    assert site.waiting() == {"disputed": 1}


def test_a_sentence_that_wants_a_second_person_again_is_dealt_to_the_passs_people(
    site, project, add, annotator, teammate
):
    change_project(project, {"overlap_people": 2, "overlap_share": 1})
    annotator.save_markup(*add(TEXT), PLAIN)
    decision = site.decide(PLAIN)
    add_layers(project, "attribute")
    site.start(teammate)
    undo_decision(decision)
    assert [task["spans"] for task in teammate.next()] == [None]


def test_a_revision_stays_in_its_pass_though_it_is_sent_back_meanwhile(
    site, project, manager, finished, teammate
):
    site.start(teammate)
    complete(teammate, said("absent"))
    task = reopen(teammate)
    site.decide(said("present"))
    body = {"authors": [author_of(project, teammate.user).pk], "note": "再看看"}
    assert manager.post(f"review/cases/{task['id']}/send-back", body).status_code < 300
    complete(teammate, said("possible"), task)
    assert (site.accepted()[0], site.waiting()) == (said("present"), {"disputed": 1})


def test_a_default_on_a_span_whose_label_is_away_returns_with_it(
    site, project, manager, finished, teammate
):
    site.start(teammate)
    (task,), version = teammate.next(), manager.get("").json()["labels_version"]
    change = manager.post(f"labels/{LabelSet(project).ids['symptom']}/retire").json()["id"]
    site.run_jobs()
    body = {"spans": task["spans"], "completes": task["spans"], "pass_from": task["pass_from"]}
    teammate.put(f"sentences/{task['id']}/annotation", body | {"labels_version": version})
    manager.post(f"label-changes/{change}/undo")
    site.run_jobs()
    assert site.accepted() == (said("present"), set())


def test_an_inner_span_is_added_without_review(site, project, finished, teammate):
    add_layers(project, "nesting")
    site.start(teammate)
    nested = Markup([*said("absent").spans, Span(1, 2, "body_part")])
    complete(teammate, nested)
    assert site.accepted() == (nested, set())


def test_a_pass_over_spans_that_are_undone_goes_to_a_reviewer(site, project, add, teammate):
    (sentence,) = add((TEXT, PLAIN))
    add_layers(project, "attribute")
    site.start(teammate)
    complete(teammate, said("absent"))
    undo_changeset(sentence.changeset, by=None)
    assert (site.accepted()[0], site.waiting()) == (None, {"unreviewed": 1})


def test_a_dispute_follows_a_merge_of_its_values_and_the_undoing(
    site, project, manager, finished, annotator, teammate
):
    site.start(annotator, teammate)
    complete(annotator, said("absent"))
    complete(teammate, said("possible"))
    ids = LabelSet(project).ids_by_kind["attribute"]
    merge = manager.post(f"labels/{ids['status=possible']}/merge", {"into": ids["status=absent"]})
    site.run_jobs()
    assert (site.accepted()[0], site.waiting()) == (said("absent"), {})
    manager.post(f"label-changes/{merge.json()['id']}/undo")
    site.run_jobs()
    assert (site.accepted()[0], site.waiting()) == (PLAIN, {"disputed": 1})


@pytest.mark.parametrize("is_before_the_save", [True, False])
def test_a_bulk_fix_during_a_pass_is_kept_and_can_be_undone(
    site, finished, teammate, is_before_the_save
):
    site.start(teammate)
    (task,) = teammate.next()
    fix = is_before_the_save and site.relabel("disease")
    complete(teammate, said("absent"), task)
    fix = fix or site.relabel("disease")
    assert site.accepted() == (said("absent", "disease"), set())
    undo_changeset(fix, by=None)
    assert site.accepted() == (said("absent"), set())


def test_a_span_that_a_reviewer_mends_meanwhile_is_completed_without_a_dispute(
    site, finished, teammate
):
    site.start(teammate)
    site.decide(Markup([Span(1, 3, "disease"), DRUG]))
    complete(teammate, said("absent", "disease"))
    assert (site.accepted(), site.waiting()) == ((said("absent", "disease"), set()), {})


def test_a_disputed_sentence_waits_outside_the_pass(site, manager, finished, reviewer, teammate):
    site.start(teammate)
    reviewer.save_markup(Sentence.objects.get(), Markup([DRUG]), labels_version=1)
    assert teammate.next() == []
    site.decide(PLAIN)
    assert teammate.next()[0]["spans_fixed"]


def test_the_first_annotators_revision_elsewhere_keeps_the_passs_work(
    site, finished, annotator, teammate
):
    site.start(teammate)
    complete(teammate, said("absent"))
    complete(annotator, Markup([Span(1, 3, "symptom")]), reopen(annotator))
    assert site.accepted()[0] == said("absent").without({"treatment"})


def test_a_second_pass_builds_on_the_first(site, project, finished, annotator, teammate):
    site.start(teammate)
    complete(teammate, said("absent"))
    add_layers(project, "category")
    site.start(annotator, teammate)
    both = Markup(said("absent").spans, (), frozenset({"therapy"}))
    for person in (annotator, teammate):
        assert "categories" not in person.next()[0]
        complete(person, both)
    assert site.accepted() == (both, set())


def test_a_widened_attribute_is_worked_where_it_newly_fits(site, project, manager, add, teammate):
    add_layers(project, "attribute")
    add(("头痛", [(0, 2, "symptom")]))
    (sentence,) = add((TEXT, said("absent")))
    value = LabelSet(project).ids_by_kind["attribute"]["status=absent"]
    manager.patch(f"labels/{value}", {"applies_to": None})
    site.start(teammate)
    (task,) = teammate.next(5)
    assert (task["id"], task["spans_fixed"], "status" in task["note"]) == (sentence.pk, True, True)
    wider = Markup(
        [said("absent").spans[0], Span(5, 8, "treatment", frozenset({"status=present"}))]
    )
    complete(teammate, wider, task)
    sentence.refresh_from_db()
    assert LabelSet(project).named(sentence.markup) == wider
    assert site.status()["lacking"] == []


def test_a_pass_is_offered_for_what_an_import_has_widened(site, project, add, teammate):
    add_layers(project, "attribute")
    (sentence,) = add((TEXT, said("absent")))
    drug = Span(0, 3, "treatment", frozenset({"status=absent"}))
    site.import_file(Record("布洛芬", Markup([drug])), create_labels=True)
    site.start(teammate)
    assert [task["id"] for task in teammate.next(5)] == [sentence.pk]
