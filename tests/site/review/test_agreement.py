import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotator.corpus.clock import tick
from annotator.labelling.authors import imported_author
from annotator.labelling.changesets import building, undo_changeset
from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
from annotator.projects.models import Label
from annotator.review import tasks
from annotator.review.comparisons import current_comparisons
from nermodels.markup import Markup
from nermodels.quality.agreement import SpanTable
from nermodels.spans import Span
from tests.site.review.measuring import HEAD, ILL, SICK, exact, revise


def suggestion(ids, start, end, label):
    return [{"start": start, "end": end, "label": ids[label], "confidence": 0.9, "source": "crf"}]


def behind(client, query):
    return [
        case["id"] for case in client.get(f"review/agreement/sentences?{query}").json()["cases"]
    ]


def import_opinions(project, ids, count):
    a, b = (imported_author(project, name).pk for name in "ab")
    opinions = [
        NewAnnotation(a, Markup([Span(0, 2, ids["symptom"])]), False),
        NewAnnotation(b, Markup(), False),
    ]
    with building(project, "import", "file") as changeset:
        Intake(changeset).add_documents(
            [NewDocument([NewSentence("头痛", 0, "", opinions)] * count)]
        )
    return changeset


def test_it_is_not_defined_until_two_people_share_a_sentence(add, annotator, teammate, reviewer):
    for person, sentence in zip((annotator, teammate), add("左侧头痛", "右侧头痛"), strict=True):
        person.save(sentence, HEAD)
    report = reviewer.get("review/agreement").json()
    assert (report["overall"]["exact"]["value"], report["couples"]) == (None, [])


def test_figures_and_the_sentences_behind_them(label_twice, reviewer, ids):
    shown = suggestion(ids, *HEAD)
    agreed = label_twice([HEAD], [HEAD], suggested=shown)
    confused = label_twice([HEAD], [ILL], suggested=shown)
    missing = label_twice([HEAD, SICK], [HEAD], split="test")
    report = reviewer.get("review/agreement").json()
    (couple,) = report["couples"]
    assert report["names"][str(couple["first"])] == "annotator"
    assert couple["agreement"]["exact"]["value"] == pytest.approx(4 / 7)
    assert couple["agreement"]["boundary"]["value"] == pytest.approx(6 / 7)
    apart = {name: each["exact"]["value"] for name, each in report["by_assistance"].items()}
    assert apart == pytest.approx({"unassisted": 2 / 3, "assisted": 1 / 2})
    assert {each["term"] for each in report["disputed_terms"]} == {"头痛", "恶心"}
    assert behind(reviewer, "") == [missing.pk, confused.pk, agreed.pk]
    assert behind(reviewer, f"labels={ids['symptom']}&labels={ids['disease']}") == [confused.pk]
    assert (
        behind(reviewer, "term=恶心") == behind(reviewer, "assistance=unassisted") == [missing.pk]
    )


def test_a_first_pilot_with_nothing_to_suggest_is_unassisted(label_twice, reviewer):
    label_twice([HEAD], [HEAD], split="test")
    label_twice([HEAD], [ILL], times=3, suggested=[])
    report = reviewer.get("review/agreement").json()
    assert report["by_assistance"] == {"unassisted": report["overall"]}
    assert (report["overall"]["sentences"], report["overall"]["exact"]["value"]) == (4, 1 / 4)


def test_a_persons_own_terms_are_no_outside_help(label_twice, reviewer, ids):
    label_twice([HEAD], [HEAD], suggested=[{**suggestion(ids, *HEAD)[0], "source": "own"}])
    assert list(reviewer.get("review/agreement").json()["by_assistance"]) == ["unassisted"]


def test_a_revision_keeps_the_help_that_the_first_answer_had(label_twice, teammate, reviewer, ids):
    sentence = label_twice([HEAD], [ILL], suggested=suggestion(ids, *HEAD))
    revise(teammate, sentence, HEAD)
    assert list(reviewer.get("review/agreement").json()["by_assistance"]) == ["assisted"]


def test_a_snapshot_has_the_latest_figures_and_writes_nothing(
    project, label_twice, teammate, reviewer, ids
):
    revised, undone = label_twice([HEAD], [ILL]), import_opinions(project, ids, 2)
    label_twice([HEAD], [ILL])
    assert exact(reviewer) == 0
    revise(teammate, revised, HEAD)
    undo_changeset(undone, by=None)
    import_opinions(project, ids, 1)
    with CaptureQueriesContext(connection) as queries:
        overall = SpanTable(current_comparisons(project).select()).overall()
    assert not re.findall("INSERT|UPDATE|DELETE", " ".join(query["sql"] for query in queries))
    assert (overall.sentences, overall.exact.value) == (3, 2 / 5)
    assert exact(reviewer) == 2 / 5


def test_it_follows_merged_labels(project, label_twice, reviewer, ids):
    label_twice([HEAD], [ILL])
    assert exact(reviewer) == 0
    Label.objects.filter(pk=ids["disease"]).update(state="retired", merged_into=ids["symptom"])
    tick(project, bulk=True)
    assert exact(reviewer) == 1


def test_a_large_import_is_compared_by_a_job_and_forgotten_when_undone(
    project, reviewer, ids, run_jobs, monkeypatch
):
    monkeypatch.setattr(tasks, "COMPARED_AT_ONCE", 2)
    assert exact(reviewer) is None
    changeset = import_opinions(project, ids, 3)
    assert reviewer.get("review/agreement").json()["job"]
    run_jobs()
    report = reviewer.get("review/agreement").json()
    assert (report["job"], report["overall"]["sentences"]) == (None, 3)
    undo_changeset(changeset, by=None)
    assert exact(reviewer) is None


def test_the_number_of_queries_is_fixed(project, reviewer, ids, django_assert_max_num_queries):
    import_opinions(project, ids, 50)
    exact(reviewer)
    with django_assert_max_num_queries(12):
        exact(reviewer)


def test_the_pair_report_is_one_file_in_which_text_stays_text(label_twice, reviewer):
    label_twice([HEAD], [ILL], text="左侧头痛<img onerror=x>")
    (couple,) = reviewer.get("review/agreement").json()["couples"]
    pair = f"first={couple['first']}&second={couple['second']}"
    response = reviewer.get(f"review/agreement/report?{pair}&language=zh")
    assert response["Content-Disposition"].startswith("attachment")
    assert "头痛<small>症状 · 标签不同</small></mark>&lt;img" in response.text
    assert "http" not in response.text


def test_someone_who_keeps_wrong_suggestions_stands_out(label_twice, reviewer, decide, ids):
    wrong = suggestion(ids, *ILL)
    for _ in range(10):
        decide(label_twice([HEAD], [ILL], suggested=wrong), HEAD)
    people = reviewer.get("review/people").json()["people"]
    figures = [(p["wrong_shown"], p["wrong_kept"], p["trusts_too_much"]) for p in people]
    assert figures == [(10, 0, False), (10, 10, True)]
    address = f"review/people/{people[1]['author']}/sentences?of=suggestions"
    assert reviewer.get(address).json()["count"] == 10


def test_the_periodic_check_tells_managers_once(label_twice, manager, ids, run_jobs):
    def check():
        tasks.watch_agreement()
        run_jobs()
        return manager.get("review/notices").json()["notices"]

    label_twice([ILL, SICK], [SICK], times=19)
    assert check() == []
    label_twice([ILL, SICK], [SICK])
    notices = check()
    assert {n["label"] or n["name"] for n in notices} == {ids["disease"], "annotator", "teammate"}
    manager.delete(f"review/notices/{notices[0]['id']}")
    manager.put("review/notices", {"threshold": 0.5})
    assert check() == []


def test_known_answer_notices_cover_one_round(project, add, manager, annotator, run_jobs):
    def answer(sentences, *spans):
        for sentence in sentences:
            annotator.save(sentence, *spans)
        tasks.watch_agreement()
        run_jobs()
        return notices()

    def notices():
        found = manager.get("review/notices").json()["notices"]
        return [(each["round"], each["f1"], each["sentences"]) for each in found]

    sentences = add(*((f"左侧头痛{days}天", [HEAD]) for days in range(10)))
    manager.post("review/known-answers", {"count": 10})
    assert answer(sentences[:5]) == [(1, 0, 5)]
    manager.post("review/rounds", {"name": ""})
    assert notices() == []
    assert answer(sentences[5:], HEAD) == []  # over both rounds, 10 / 15 is below the threshold
    assert manager.get("review/people").json()["people"][0]["f1"] == 10 / 15


def test_two_managers_cannot_both_change_the_threshold(manager, admin):
    base = {"threshold": 0.7}
    assert manager.put("review/notices", {"threshold": 0.8, "base": base}).status_code == 204
    assert admin.put("review/notices", {"threshold": 0.5, "base": base}).status_code == 409
    assert manager.get("review/notices").json()["threshold"] == 0.8
    assert "Lowest F1" in str(manager.get("audit").json())
