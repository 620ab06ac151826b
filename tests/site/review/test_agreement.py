import pytest

from annotator.corpus.clock import tick
from annotator.labelling.authors import imported_author
from annotator.labelling.changesets import building, undo_changeset
from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
from annotator.projects.models import Label
from annotator.review import tasks

HEAD, SICK, ILL = (2, 4, "symptom"), (5, 7, "symptom"), (2, 4, "disease")


def exact(client, query=""):
    return client.get(f"review/agreement?{query}").json()["overall"]["exact"]["value"]


def behind(client, query):
    return [
        case["id"] for case in client.get(f"review/agreement/sentences?{query}").json()["cases"]
    ]


def import_opinions(project, ids, count):
    a, b = (imported_author(project, name).pk for name in "ab")
    opinions = [NewAnnotation(a, [[0, 2, ids["symptom"]]], False), NewAnnotation(b, [], False)]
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
    agreed, confused = label_twice([HEAD], [HEAD]), label_twice([HEAD], [ILL])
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


def test_it_follows_revisions_but_not_decisions(label_twice, teammate, reviewer, decide):
    sentence = label_twice([HEAD], [ILL])
    decide(sentence, HEAD)
    assert exact(reviewer) == 0
    base = teammate.get(f"sentences/{sentence.pk}/annotation").json()["save_id"]
    teammate.save(sentence, HEAD, base=base)
    assert exact(reviewer) == 1


def test_it_follows_merged_labels(project, label_twice, reviewer, ids):
    label_twice([HEAD], [ILL])
    assert exact(reviewer) == 0
    Label.objects.filter(pk=ids["disease"]).update(retired=True, merged_into=ids["symptom"])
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


def test_rounds_show_a_trend(label_twice, manager):
    label_twice([HEAD], [ILL])
    assert manager.post("review/rounds", {"name": "新指南"}).json()["number"] == 2
    label_twice([HEAD], [HEAD])
    by_round = manager.get("review/agreement?round=2").json()["by_round"]
    assert {number: each["exact"]["value"] for number, each in by_round.items()} == {"1": 0, "2": 1}
    assert exact(manager, "round=2") == 1


def test_the_pair_report_is_one_file_in_which_text_stays_text(label_twice, reviewer):
    label_twice([HEAD], [ILL], text="左侧头痛<img onerror=x>")
    (couple,) = reviewer.get("review/agreement").json()["couples"]
    pair = f"first={couple['first']}&second={couple['second']}"
    response = reviewer.get(f"review/agreement/report?{pair}&language=zh")
    assert response["Content-Disposition"].startswith("attachment")
    assert "头痛<small>症状 · 标签不同</small></mark>&lt;img" in response.text
    assert "http" not in response.text


def test_someone_who_keeps_wrong_suggestions_stands_out(label_twice, reviewer, decide, ids):
    wrong = [{"start": 2, "end": 4, "label": ids["disease"], "confidence": 0.9, "source": "crf"}]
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
