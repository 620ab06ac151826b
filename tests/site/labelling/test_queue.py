from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotator.corpus.models import Sentence
from annotator.labelling.assignments import assign, requeue_for_new_labels, set_checks
from annotator.labelling.authors import author_of
from annotator.labelling.models import Claim
from annotator.projects.actions import change_project
from annotator.projects.labels import add_labels

TEXTS = [f"头痛{n}天" for n in range(40)]


def ids(sentences):
    return [sentence["id"] for sentence in sentences]


def test_two_people_get_different_sentences(add, annotator, teammate):
    add(*TEXTS[:6])
    mine, theirs = ids(annotator.next(3)), ids(teammate.next(3))
    assert len({*mine, *theirs}) == 6


@pytest.mark.django_db(transaction=True)
def test_people_who_ask_at_once_never_share_a_sentence(add, person):
    add(*TEXTS)

    def work(client):
        done = []
        while dealt := client.next(2):
            done += [pk for pk in ids(dealt) if client.save(pk).status_code == 200]
        connection.close()
        return done

    with ThreadPoolExecutor(6) as pool:
        done = pool.map(work, [person(f"p{n}", "annotator") for n in range(6)])
    assert sorted(pk for part in done for pk in part) == sorted(
        Sentence.objects.values_list("pk", flat=True)
    )


def test_asking_again_gives_the_same_sentences_less_those_held(add, annotator):
    add(*TEXTS)
    first = ids(annotator.next(3))
    assert ids(annotator.next(3)) == first
    again = ids(annotator.next(3, exclude=first[:1]))
    assert again[:2] == first[1:]
    assert again[2] not in first


def test_an_empty_queue_says_why(add, annotator, teammate):
    def why(client):
        return client.post("queue", {}).json()["empty"]

    assert why(annotator) == "no_sentences"
    (sentence,) = add("头痛")
    assert why(annotator) is None
    assert why(teammate) == "reserved"
    annotator.post(f"sentences/{sentence.pk}/skip")
    assert why(annotator) == "skipped"
    annotator.delete("queue/skipped")
    assert why(annotator) is None
    annotator.save(sentence)
    assert why(annotator) == why(teammate) == "finished"


def test_a_reservation_expires_and_a_late_save_is_still_kept(add, annotator, teammate):
    (sentence,) = add("头痛")
    annotator.next()
    Claim.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert ids(teammate.next()) == [sentence.pk]
    assert teammate.save(sentence).status_code == 200
    assert annotator.save(sentence, (0, 2, "symptom")).status_code == 200
    sentence.refresh_from_db()
    assert (sentence.state, sentence.answers) == ("disputed", 2)


def test_overlap_deals_one_sentence_to_two_people_and_hides_their_answers(
    project, add, annotator, teammate, person
):
    change_project(project, {"overlap_people": None})
    (sentence,) = add("头痛", split="test")
    assert ids(annotator.next()) == ids(teammate.next()) == [sentence.pk]
    assert person("third", "annotator").next() == []
    annotator.save(sentence, (0, 2, "symptom"))
    (task,) = teammate.next()
    assert (task["spans"], task["suggestions"], task["assisted"]) == (None, [], False)


def test_shared_sentences_are_spread_through_the_random_order(project, add, annotator, teammate):
    change_project(project, {"overlap_people": 2, "overlap_share": 0.5})
    add(*TEXTS)
    first_half = Sentence.objects.filter(pk__in=ids(annotator.next(20)))
    assert 5 <= first_half.filter(needed=2).count() <= 15


def test_file_order(project, add, annotator):
    change_project(project, {"order": "file"})
    sentences = add(*TEXTS)
    assert ids(annotator.next(20)) == [sentence.pk for sentence in sentences[:20]]


def test_active_order_follows_priority_and_mixes_in_held_out_sentences(add, annotator):
    sentences = add(*TEXTS)
    held_out = add("咳嗽", "发热", "腹泻", split="test")
    for sentence in sentences:
        Sentence.objects.filter(pk=sentence.pk).update(priority=sentence.pk)
    dealt = ids(annotator.next(20))
    assert {dealt.pop(19), dealt.pop(9)} < {sentence.pk for sentence in held_out}
    assert dealt == [sentence.pk for sentence in sentences[::-1][:18]]


def test_a_known_answer_looks_like_a_held_out_sentence_and_stays_as_it_is(project, add, annotator):
    change_project(project, {"check_share": 1})
    known, _ = add(("头痛", [(0, 2, "symptom")]), ("头痛了", [(0, 2, "symptom")]))
    add("头痛吗", split="test")
    set_checks(project, [known.pk], is_check=True)
    check, held_out = annotator.next(2)
    assert check["id"] == known.pk
    for task in (check, held_out):
        history = annotator.get(f"sentences/{task['id']}/term-history", {"term": "头痛"})
        assert history.json() == []
        del task["id"], task["text"], task["surroundings"]
    assert check == held_out
    annotator.save(known)
    assert Sentence.objects.get(pk=known.pk).markup == known.markup


def test_term_history_counts_neither_held_out_nor_known_answers(project, add, annotator):
    _, known, asked = add(("头痛", [(0, 2, "symptom")]), ("头痛了", [(0, 2, "disease")]), "头痛吗")
    add(("头痛啊", [(0, 2, "disease")]), split="test")
    set_checks(project, [known.pk], is_check=True)
    history = annotator.get(f"sentences/{asked.pk}/term-history", {"term": "头痛"}).json()
    assert history == [{"label": project.all_labels.get(name="symptom").pk, "count": 1}]


def test_an_assigned_sentence_waits_for_all_of_its_assignees(
    project, add, annotator, teammate, manager
):
    (sentence,) = add("头痛")
    authors = [author_of(project, client.user) for client in (annotator, teammate)]
    assign(project, [sentence.pk], authors, note="第二轮")
    assert manager.next() == []
    assert annotator.next()[0]["note"] == "第二轮"
    annotator.save(sentence)
    assert Sentence.objects.get().state == "partial"
    teammate.save(sentence)
    assert Sentence.objects.get().state == "accepted"


def test_a_requeued_sentence_gains_the_new_label_without_a_dispute(project, add, annotator):
    (sentence,) = add(("头痛服药", [(0, 2, "symptom")]))
    add_labels(project, [{"name": "drug"}])
    assert requeue_for_new_labels(project, author_of(project, annotator.user)) == 1
    (task,) = annotator.next()
    assert ([s["end"] for s in task["spans"]], "drug" in task["note"]) == ([2], True)
    annotator.save(sentence, (0, 2, "symptom"), (3, 4, "drug"))
    sentence.refresh_from_db()
    assert (sentence.state, len(sentence.markup.spans), sentence.labels_version) == (
        "accepted",
        2,
        2,
    )


def test_a_person_opens_only_sentences_that_they_were_dealt(add, annotator):
    (sentence,) = add("头痛")
    assert annotator.get(f"sentences/{sentence.pk}/annotation").status_code == 404
    annotator.next()
    assert annotator.get(f"sentences/{sentence.pk}/annotation").json()["text"] == "头痛"
