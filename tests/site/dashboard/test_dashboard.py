import random
from datetime import UTC, datetime, timedelta

from annotator.labelling.changesets import undo_changeset
from annotator.labelling.models import Annotation
from annotator.projects.labels import add_labels
from annotator.search.index import SentenceIndex, index_of
from tests.site.review.measuring import send_back


def test_an_empty_project(reviewer):
    figures = reviewer.get("dashboard").json()
    assert (figures["total"], figures["pace"], figures["finish"]) == (0, None, None)
    assert {(row["entities"], row["mean_length"]) for row in figures["labels"]} == {(0, None)}


def test_counts_and_lengths(project, reviewer, add_document, ids):
    add_document(("头痛偏头痛", [(0, 2, "symptom"), (2, 5, "symptom")]), "未标", source="论坛")
    add_document(("痛" * 20, [(0, 20, "symptom")]), source="门诊", split="test")
    add_labels(project, [{"name": "drug"}])
    figures = reviewer.get("dashboard").json()
    assert (figures["total"], figures["held_out"], figures["remaining"]) == (3, 1, 1)
    assert (figures["states"]["accepted"], figures["states"]["open"]) == (2, 1)
    assert next(row for row in figures["labels"] if row["label"] == ids["symptom"]) == {
        "label": ids["symptom"],
        "entities": 3,
        "mean_length": 25 / 3,
        "longest": 20,
        "lengths": [0, 1, 1, *[0] * 11, 1],
        "unknown_in": 0,
    }
    assert figures["labels"][-1]["unknown_in"] == 2
    assert [
        (row["source"], row["sentences"], row["accepted"], row["entities"], row["mean_length"])
        for row in figures["sources"]
    ] == [("论坛", 2, 1, 2, 2.5), ("门诊", 1, 1, 1, 20)]


def test_remaining_answers_include_overlap(project, reviewer, annotator, add):
    project.overlap_people, project.overlap_share = 3, 0.1
    project.save()
    add(*map(str, range(10)))
    begun, _ = add("甲", "乙", split="test")
    annotator.save(begun)
    assert reviewer.get("dashboard").json()["remaining"] == 10 * 1.2 + 3 + 2


def test_pace_and_finish(reviewer, annotator, add, monkeypatch):
    now = datetime(2031, 3, 10, 17, tzinfo=UTC)  # already the 11th in China
    sentences = add(*map(str, range(40)))
    saves = [annotator.save(sentence).json() for sentence in sentences[:12]]
    annotator.save(sentences[0], (0, 1, "symptom"), base=saves[0]["save_id"])  # not a new answer
    Annotation.objects.update(created_at=now)
    Annotation.objects.filter(sentence__in=sentences[:4]).update(created_at=now - timedelta(2))
    monkeypatch.setattr("annotator.dashboard.figures.timezone", type("", (), {"now": lambda: now}))
    figures = reviewer.get("dashboard", {"utc_offset": 480}).json()
    assert figures["days"][-3:] == [
        {"date": "2031-03-09", "answers": 4},
        {"date": "2031-03-10", "answers": 0},
        {"date": "2031-03-11", "answers": 8},
    ]
    assert (figures["pace"], figures["remaining"], figures["finish"]) == (4, 28, "2031-03-18")


def test_catching_up_equals_counting_afresh(project, annotator, teammate, add_document, ids):
    chance = random.Random(0)
    changesets, sentences, last = [], [], {}
    for step in range(60):
        if step % 25 == 0:
            items = [(f"头痛{step}-{n}", [(0, 2, "symptom")]) for n in range(4)]
            changeset, made = add_document(*items, f"未标注{step}", source=str(step))
            changesets.append(changeset)
            sentences += made
        if step == 50:
            undo_changeset(changesets[-1], by=None)
        person, sentence = chance.choice([annotator, teammate]), chance.choice(sentences)
        span = (0, chance.choice([2, 2, 3]), chance.choice(["symptom", "symptom", "disease"]))
        saved = person.save(sentence, span, base=last.get((person, sentence)))
        last[person, sentence] = saved.json()["save_id"]
        if step % 3:
            fresh = SentenceIndex()
            fresh.catch_up(project)
            with index_of(project) as kept:
                assert held_by(kept) == held_by(fresh)


def held_by(index):
    counts = index.sentences.counts(), index.entities.counts(), index.answers
    return list(index.ids), sorted(index.texts.containing("头痛")), counts


def test_remaining_answers_include_assignments(project, manager, annotator, teammate, add):
    def remaining():
        return manager.get("dashboard").json()["remaining"]

    project.overlap_people, project.overlap_share, project.order = 2, 0.1, "file"
    project.save()
    first, *_ = add(*map(str, range(30)))
    assert remaining() == 33
    users = [person.user.pk for person in (manager, annotator, teammate)]
    manager.post("review/assignments", {"users": users, "count": 20})
    assert remaining() == 20 * 3 + 11
    annotator.save(first)
    assert remaining() == 70
    teammate.save(first)
    manager.save(first)
    assert remaining() == 68
    send_back(manager, first)
    assert remaining() == 68 + 3


def test_it_counts_what_each_list_of_the_review_page_holds(project, reviewer, annotator, add):
    project.require_review = True
    project.save()
    sentences = add("头痛", "发热", "咳嗽")
    for sentence in sentences:
        annotator.save(sentence)
    send_back(reviewer, sentences[0])
    waiting = reviewer.get("dashboard").json()["waiting"]
    assert waiting == {"disputed": 0, "unreviewed": 2, "flagged": 0, "sent_back": 1}
    assert waiting == reviewer.post("review/queue", {"count": 1}).json()["counts"]
