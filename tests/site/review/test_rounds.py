import pytest

from annotator.curation.models import LabelChange
from annotator.labelling.authors import imported_author
from annotator.labelling.changesets import building
from annotator.labelling.intake import Intake, NewAnnotation
from nermodels.markup import Markup
from nermodels.spans import Span
from tests.site.review.measuring import HEAD, ILL, SICK, exact, revise, send_back


def by_round(client):
    rounds = client.get("review/agreement").json()["by_round"]
    return {int(number): each["exact"]["value"] for number, each in rounds.items()}


def first_round(client):
    """Every figure and interval of round 1."""
    report = client.get("review/agreement?round=1").json()
    assert report["by_round"]["1"] == report["overall"]
    unrelated = ("names", "by_round", "retired_labels")
    return {name: value for name, value in report.items() if name not in unrelated}


def next_round(manager):
    assert manager.post("review/rounds", {"name": ""}).status_code == 201


@pytest.fixture
def confused(label_twice, manager):
    """The one sentence of round 1 whose labels differ. Of the round's 11 spans, 8 match."""
    label_twice([HEAD], [HEAD], times=3)
    label_twice([HEAD, SICK], [HEAD])
    sentence = label_twice([HEAD], [ILL])
    assert by_round(manager) == {1: 8 / 11}
    next_round(manager)
    return sentence


def test_rounds_show_a_trend(confused, label_twice, manager):
    before = first_round(manager)
    label_twice([HEAD], [HEAD], times=2)
    assert by_round(manager) == {1: 8 / 11, 2: 1}
    assert (exact(manager, "round=2"), exact(manager)) == (1, 12 / 15)
    assert first_round(manager) == before


def test_one_persons_correction_changes_only_the_overall_figure(confused, teammate, manager):
    before = first_round(manager)
    revise(teammate, confused, HEAD)
    assert (by_round(manager), exact(manager)) == ({1: 8 / 11}, 10 / 11)
    assert first_round(manager) == before


def test_a_sentence_that_both_label_again_counts_again(confused, annotator, teammate, manager):
    revise(annotator, confused, HEAD, SICK)
    revise(teammate, confused, HEAD)
    assert (by_round(manager), exact(manager)) == ({1: 8 / 11, 2: 2 / 3}, 10 / 12)


def test_a_third_annotator_counts_in_their_own_round(confused, person, manager):
    before = first_round(manager)
    person("third", "annotator").save(confused, HEAD)
    assert (by_round(manager), exact(manager)) == ({1: 8 / 11, 2: 2 / 4}, 10 / 15)
    assert first_round(manager) == before


def test_importing_corrected_files_leaves_the_earlier_round(project, add, manager, ids):
    (sentence,) = add("左侧头痛")

    def import_answers(**labels):
        with building(project, "import", "files") as changeset:
            Intake(changeset).add_annotations(
                (sentence.pk, NewAnnotation(imported_author(project, name).pk, markup, False))
                for name, label in labels.items()
                for markup in [Markup([Span(2, 4, ids[label])])]
            )

    import_answers(a="symptom", b="disease")
    next_round(manager)
    project.refresh_from_db()
    import_answers(a="body_part", b="body_part")
    assert (by_round(manager), exact(manager)) == ({1: 0, 2: 1}, 1)


def test_a_past_rounds_sentences_and_report_show_its_own_answers(confused, teammate, manager, ids):
    revise(teammate, confused, HEAD)
    (case,) = manager.get("review/agreement/sentences?round=1&kind=label").json()["cases"]
    assert [a["spans"][0]["label"] for a in case["answers"]] == [ids["symptom"], ids["disease"]]
    assert [difference["kind"] for difference in case["differences"]] == ["label"]
    first, second = (answer["author"] for answer in case["answers"])
    address = f"review/agreement/report?first={first}&second={second}&language=en"
    assert "All<td>80.0<td>66.7<td>72.7" in manager.get(f"{address}&round=1").text
    assert "All<td>100.0<td>83.3<td>90.9" in manager.get(address).text


def test_revising_after_a_note_changes_no_round(confused, annotator, teammate, manager):
    before = first_round(manager)
    send_back(manager, confused)
    revise(annotator, confused, HEAD, SICK)
    revise(teammate, confused, HEAD, SICK)
    assert (by_round(manager), exact(manager)) == ({1: 8 / 11}, 8 / 11)
    assert first_round(manager) == before


@pytest.mark.parametrize(("change", "overall"), [("merge", 12 / 13), ("delete", 8 / 11)])
def test_a_past_round_keeps_the_labels_that_it_ended_with(
    confused, label_twice, manager, ids, run_jobs, change, overall
):
    before = first_round(manager)
    label_twice([HEAD], [ILL])
    if change == "merge":
        manager.post(f"labels/{ids['disease']}/merge", {"into": ids["symptom"]})
    else:
        manager.post(f"labels/{ids['disease']}/retire")
    run_jobs()
    assert (by_round(manager), exact(manager)) == ({1: 8 / 11, 2: int(change == "merge")}, overall)
    assert first_round(manager) == before
    (retired,) = manager.get("review/agreement").json()["retired_labels"]
    assert retired["name"] == "disease"


def test_undoing_a_merge_leaves_the_round_that_ended_with_it(label_twice, manager, ids, run_jobs):
    label_twice([HEAD], [ILL])
    assert by_round(manager) == {1: 0}
    manager.post(f"labels/{ids['disease']}/merge", {"into": ids["symptom"]})
    run_jobs()
    next_round(manager)
    manager.post(f"label-changes/{LabelChange.objects.get().pk}/undo")
    run_jobs()
    assert (by_round(manager), exact(manager)) == ({1: 1}, 0)


def test_a_round_shows_the_guidelines_that_its_work_was_done_under(label_twice, manager):
    def versions():
        return [each["guidelines_versions"] for each in manager.get("review/rounds").json()]

    label_twice([HEAD], [HEAD])
    next_round(manager)
    manager.patch("", {"guidelines": "第二版"})
    assert versions() == [[1], [2]]
    label_twice([HEAD], [HEAD])
    manager.patch("", {"guidelines": "第三版"})
    assert versions() == [[1], [2]]
    label_twice([HEAD], [HEAD])
    next_round(manager)
    assert versions() == [[1], [2, 3], [3]]
