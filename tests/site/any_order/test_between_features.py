"""What one feature does must survive, or go with, the undoing of another."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.corpus.models import Sentence
from annotator.projects.models import Project
from tests.site.any_order.conftest import Actions
from tests.site.conftest import Person

TEXT, OTHER = "感冒后头痛又发热", "咳嗽三天"
COLD, HEAD, FEVER = {"感冒": "disease"}, {"头痛": "symptom"}, {"发热": "symptom"}
SIGN = {"发热": "sign"}
RECORD = "我叫欧阳锋，住在白驼山。\n感冒后头痛。\n咳嗽三天。"


def texts(person):
    return [task["text"] for task in person.next(20)]


def requeue(site, person):
    site.call("post", "labels", {"name": "sign"})
    site.call("post", "requeue", {"user": person.user.pk})


def move(site, admin, **form):
    """Open the project's archive as a new project, and return the actions on that."""
    content = b"".join(site.person.get("archive").streaming_content)
    form |= {"file": SimpleUploadedFile("a.zhupi", content), "name": "moved", "link_accounts": True}
    assert admin.post("/api/archives", form, format="multipart").status_code == 202
    site.run_jobs()
    return Actions(Person(Project.objects.get(name="moved"), admin.user), site.run_jobs)


def join(site, person, role="annotator"):
    url = site.call("post", "invitations", {"role": role})["url"]
    assert person.post(f"/api/{url[url.index('join/') :]}", {}).status_code < 300
    return Person(site.project, person.user)


@pytest.mark.parametrize("first", ["fix", "decision"])
def test_a_change_goes_from_under_a_completed_requeue(site, annotator, label, first):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    undo = site.fix("头痛", "symptom") if first == "fix" else site.decide(TEXT, COLD | HEAD)
    requeue(site, annotator)
    label(annotator, TEXT, COLD | HEAD | SIGN)
    undo()
    assert site.corpus() == {TEXT: COLD | SIGN}


def test_undoing_a_fix_under_a_colleagues_requeue_makes_no_dispute(site, annotator, label):
    site.import_file({TEXT: COLD})
    undo = site.fix("头痛", "symptom")
    requeue(site, annotator)
    annotator.save(site.sentence(TEXT), (0, 2, "disease"), (3, 5, "symptom"), (6, 8, "sign"))
    undo()
    assert site.corpus() == {TEXT: COLD | SIGN}


def test_required_review_covers_what_a_requeue_adds(site, annotator, label):
    site.call("patch", "", {"require_review": True})
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    site.decide(TEXT, COLD)
    requeue(site, annotator)
    label(annotator, TEXT, COLD | SIGN)
    assert site.corpus() == {TEXT: "unreviewed"}


@pytest.mark.parametrize("first", ["import", "decision"])
def test_a_sentence_that_is_open_again_can_be_dealt_to_who_saw_it(site, first):
    site.import_file({TEXT: None})
    undo = site.import_file({TEXT: COLD}) if first == "import" else site.decide(TEXT, COLD)
    site.call("get", f"sentences/{site.sentence(TEXT).pk}")
    site.call("get", "review/decisions")
    undo()
    assert site.corpus() == {TEXT: "open"}
    assert texts(site.person) == [TEXT]


def test_a_shared_sentence_is_somewhere_when_the_team_shrinks(
    site, shared, annotator, teammate, label
):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    site.call("delete", f"members/{teammate.user.pk}")
    assert site.waiting() == {"unreviewed": 1}


def test_a_known_answer_outlives_an_undone_import(site):
    site.import_file({TEXT: COLD}, "gold")
    site.call("put", f"review/known-answers/{site.sentence(TEXT).pk}")
    site.import_file({TEXT: HEAD}, "wrong")()
    assert (site.corpus(), site.sentence(TEXT).is_check) == ({TEXT: COLD}, True)


@pytest.mark.parametrize(("wrong", "right"), [("test", "train"), ("train", "test")])
def test_a_document_takes_the_split_of_the_import_that_inherits_it(site, wrong, right):
    undo = site.import_file({TEXT: None}, "first", split=wrong)
    site.import_file({TEXT: None}, "second", split=right)
    undo()
    assert site.sentence(TEXT).split == right


def test_an_heir_keeps_only_the_sentences_that_it_brought(site):
    undo = site.import_file({"我叫欧阳锋，住在白驼山。\n感冒后头痛。": None}, "record")
    assert len(site.corpus()) == 2
    site.import_file({"感冒后头痛。": HEAD}, "gold")
    undo()
    assert site.corpus() == {"感冒后头痛。": HEAD}


def test_a_late_save_doubles_nothing_that_was_imported_again(site, annotator):
    undo = site.import_file({TEXT: None})
    (task,) = annotator.next()
    undo()
    site.import_file({TEXT: None})
    annotator.save(task["id"], (0, 2, "disease"))
    assert list(Sentence.objects.of(site.project).values_list("state", flat=True)) == ["accepted"]


def test_the_editor_learns_that_its_sentences_were_undone(site, annotator):
    undo = site.import_file({TEXT: None, OTHER: None})
    held = [task["id"] for task in annotator.next(2)]
    undo()
    assert sorted(annotator.post("queue", {"exclude": held}).json()["taken"]) == sorted(held)


def test_an_imported_label_stays_for_a_fix_in_a_sentence_that_stays(site):
    undo = site.import_file({TEXT: HEAD, OTHER: {"咳嗽": "Sign"}}, "jan", create_labels=True)
    site.import_file({TEXT: HEAD}, "feb")
    site.fix("头痛", "Sign")
    undo()
    assert site.corpus() == {TEXT: {"头痛": "Sign"}}


def test_feedback_shows_nothing_of_an_undone_fix(site, annotator, label):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    undo = site.fix("头痛", "symptom")
    site.decide(TEXT, COLD | HEAD)
    undo()
    assert site.corpus() == {TEXT: COLD}
    assert annotator.get("review/feedback").json()["count"] == 0


def test_a_move_accepts_no_half_labelled_sentence(site, admin, annotator, teammate, label):
    site.call("patch", "", {"overlap_people": None, "overlap_share": 1})
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    assert site.corpus() == {TEXT: "partial"}
    moved = move(site, admin)
    assert moved.corpus() == {TEXT: "partial"}
    for person in (annotator, teammate):
        join(moved, person)
    assert moved.corpus() == {TEXT: "partial"}


def test_feedback_before_a_move_still_ends_independence(
    site, shared, admin, annotator, teammate, label
):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    label(teammate, TEXT, COLD | HEAD)
    site.send_back(TEXT, annotator, "漏了头痛")
    moved = move(site, admin)
    before = moved.call("get", "review/agreement")["overall"]["exact"]["value"]
    person, pk = join(moved, annotator), moved.sentence(TEXT).pk
    base = person.get(f"sentences/{pk}/annotation").json()["save_id"]
    assert person.save(pk, (0, 2, "disease"), (3, 5, "symptom"), base=base).status_code == 200
    assert moved.call("get", "review/agreement")["overall"]["exact"]["value"] == before


def test_a_requeue_loses_no_span_that_is_on_its_way_back(site, annotator, label):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    site.change_label("disease", "retire")
    requeue(site, annotator)
    change = site.person.get("label-changes").json()[0]["id"]
    site.person.post(f"label-changes/{change}/undo")  # its job is still queued
    (task,) = annotator.next()
    body = {"spans": task["spans"], "base": task["save_id"]}
    annotator.put(f"sentences/{task['id']}/annotation", body)
    site.run_jobs()
    assert site.corpus() == {TEXT: COLD}


def test_a_revision_after_a_fix_keeps_the_sentence_accepted(site, annotator, label):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    site.fix("头痛", "symptom")
    shown = annotator.get(f"sentences/{site.sentence(TEXT).pk}/annotation").json()["spans"]
    label(annotator, TEXT, COLD | FEVER | (HEAD if len(shown) == 2 else {}))
    assert site.corpus() == {TEXT: COLD | HEAD | FEVER}


def test_a_requeue_ends_when_its_sentence_is_open_again(site, annotator, teammate, label):
    site.import_file({TEXT: None})
    undo = site.import_file({TEXT: COLD})
    requeue(site, annotator)
    undo()
    assert len(texts(annotator) + texts(teammate)) == 1


@pytest.mark.parametrize("first", ["import", "decision"])
def test_one_answer_is_not_enough_once_what_it_agreed_with_is_undone(
    site, shared, annotator, teammate, first
):
    site.import_file({TEXT: None})
    undo = site.import_file({TEXT: COLD}) if first == "import" else site.decide(TEXT, COLD)
    requeue(site, annotator)
    annotator.save(site.sentence(TEXT), (0, 2, "disease"))
    undo()
    assert site.corpus() == {TEXT: "partial"}


def test_a_third_assignee_is_waited_for_after_a_decision_is_undone(
    site, annotator, teammate, label
):
    site.import_file({TEXT: None})
    site.call(
        "post", "review/assignments", {"users": [annotator.user.pk, teammate.user.pk], "count": 1}
    )
    undo = site.decide(TEXT, COLD)
    label(annotator, TEXT, COLD)
    undo()
    assert site.corpus() == {TEXT: "partial"}


def agreement(site, **query):
    site.call("get", "review/agreement")
    return site.call("get", "review/agreement", query)


def test_a_fix_outlives_the_import_that_a_later_one_repeated(site):
    undo = site.import_file({TEXT: COLD}, "jan")
    site.fix("头痛", "symptom")
    site.import_file({TEXT: COLD, OTHER: {}}, "jan-feb")
    undo()
    assert site.corpus()[TEXT] == COLD | HEAD


def test_a_decision_outlives_the_import_that_a_later_one_repeated(site):
    undo = site.import_file({TEXT: COLD}, "jan")
    site.decide(TEXT, HEAD)
    site.import_file({TEXT: COLD, OTHER: {}}, "jan-feb")
    undo()
    assert site.corpus()[TEXT] == HEAD


def test_a_file_corrected_after_a_decision_is_not_independent(site):
    for name, labels in (("A", COLD), ("B", COLD | HEAD)):
        site.import_file({TEXT: labels}, name, mode="annotations")
    before = agreement(site)["overall"]["exact"]["value"]
    site.decide(TEXT, COLD | HEAD, comment="漏了头痛")
    site.import_file({TEXT: COLD | HEAD}, "A", mode="annotations")
    assert agreement(site)["overall"]["exact"]["value"] == before


def test_an_export_that_comes_back_edited_is_no_second_annotator(site, annotator, label):
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD | HEAD)
    site.import_file({TEXT: COLD | HEAD | FEVER}, "export")
    assert agreement(site)["overall"]["sentences"] == 0


def test_a_fix_is_whole_though_a_merge_was_being_settled(site):
    site.import_file({TEXT: COLD, "头痛三天": {}})
    into = {"into": site.label_id("treatment")}
    site.person.post(f"labels/{site.label_id('disease')}/merge", into)  # its job is still queued
    body = {"term": "头痛", "label": site.label_id("symptom"), "revision": site.look_at("头痛")}
    site.run_jobs()
    response = site.person.post("review/fixes", body)
    assert response.json()["uses"] == 2


def test_a_flag_answered_by_an_undone_decision_keeps_nobody_from_the_sentence(site, annotator):
    site.import_file({TEXT: None})
    (task,) = annotator.next()
    annotator.post(f"sentences/{task['id']}/comments", {"text": "拿不准"})
    annotator.post(f"sentences/{task['id']}/skip")
    site.decide(TEXT, COLD, comment="这样")()
    site.call("delete", f"review/cases/{task['id']}/flags")
    annotator.delete("queue/skipped")
    assert texts(annotator) == [TEXT]


def test_a_known_answer_that_is_an_example_is_refused(site):
    site.import_file({TEXT: COLD})
    site.decide(TEXT, COLD, as_example=True)
    assert site.person.put(f"review/known-answers/{site.sentence(TEXT).pk}").status_code == 400


def test_a_second_heirs_sentence_goes_with_it(site):
    undo = site.import_file({RECORD: None}, "record")
    site.import_file({"感冒后头痛。": HEAD}, "gold1")
    undo2 = site.import_file({"咳嗽三天。": {}}, "gold2")
    undo()
    undo2()
    assert site.corpus() == {"感冒后头痛。": HEAD}


def test_a_record_imported_twice_and_undone_twice_is_gone(site):
    undo = site.import_file({RECORD: None}, "record")
    site.import_file({"感冒后头痛。": HEAD}, "gold")
    again = site.import_file({RECORD: None, OTHER: None}, "again")
    undo()
    again()
    assert site.corpus() == {"感冒后头痛。": HEAD}


def test_a_fix_spares_a_sentence_that_a_reviewer_confirmed_since(site):
    site.import_file({TEXT: COLD, "头痛三天": {}})
    body = {"term": "头痛", "label": site.label_id("symptom"), "revision": site.look_at("头痛")}
    site.decide(TEXT, COLD, comment="这里的头痛不标")
    site.call("post", "review/fixes", body)
    assert site.corpus()[TEXT] == COLD


def test_a_completion_can_be_revised_under_required_review(site, annotator, label):
    """Confirm with no change, go back, add the new label's span."""
    site.call("patch", "", {"require_review": True})
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    site.decide(TEXT, COLD)
    requeue(site, annotator)
    label(annotator, TEXT, COLD)
    label(annotator, TEXT, COLD | SIGN)
    assert site.corpus() == {TEXT: "unreviewed"}


def test_a_revision_adding_a_new_label_needs_review(site, annotator, label):
    site.call("patch", "", {"require_review": True})
    site.import_file({TEXT: None})
    label(annotator, TEXT, COLD)
    site.decide(TEXT, COLD)
    site.call("post", "labels", {"name": "sign"})
    label(annotator, TEXT, COLD | SIGN)
    assert site.corpus() == {TEXT: "unreviewed"}


def test_an_undone_import_leaves_no_spans_in_a_completion(site, annotator, label):
    site.import_file({TEXT: None})
    undo = site.import_file({TEXT: COLD}, "wrong")
    requeue(site, annotator)
    label(annotator, TEXT, COLD | SIGN)
    undo()
    assert site.corpus() == {TEXT: "unreviewed"}


def test_a_revision_under_a_fix_with_a_deleted_label(site, annotator, label):
    site.import_file({TEXT: None})
    label(annotator, TEXT, {"头痛又发热": "disease"})
    undo = site.change_label("disease", "retire")
    site.fix("头痛", "symptom")
    label(annotator, TEXT, {"感冒": "treatment"})
    undo()
    assert site.corpus() == {TEXT: {"感冒": "treatment", "头痛又发热": "disease"}}


def test_held_out_takes_in_no_assisted_answer(site, annotator, label):
    undo = site.import_file({TEXT: None}, "first", split="train")
    assert annotator.next()[0]["assisted"]
    label(annotator, TEXT, COLD, suggested=[])
    site.import_file({TEXT: None, OTHER: None}, "second", split="test")
    undo()
    assert site.sentence(TEXT).split == "train"


def crawl(site, name, rows):
    text = "question,answer\n" + "".join(f"{q},{a}\n" for q, a in rows)
    form = {"files": [SimpleUploadedFile(f"{name}.csv", text.encode())], "choices": "{}"}
    upload = site.call("post", "imports", form, format="multipart")["id"]
    assert site.call("get", f"imports/{upload}")["state"] == "imported"
    return lambda: site.call("post", f"imports/{upload}/undo")


def test_no_question_is_on_both_sides_after_an_undo(site):
    def rows(*answers):
        return [(f"头痛{n}天怎么办？", f"{a}{n}天。") for n in range(200) for a in answers]

    def sides():
        questions = Sentence.objects.of(site.project).filter(role="question")
        return [set(questions.filter(split=s).values_list("text")) for s in ("train", "test")]

    crawl(site, "jan", rows("休息"))
    feb = crawl(site, "feb", rows("休息", "吃药"))
    crawl(site, "mar", [*rows("休息", "吃药"), ("咳嗽怎么办？", "喝水。")])
    train, test = sides()
    assert test and not train & test
    feb()
    train, test = sides()
    assert len(train & test) == 0


def test_a_late_save_with_a_label_of_the_undone_import(site, annotator):
    site_file = {TEXT: None, OTHER: {"咳嗽": "Sign"}}
    undo = site.import_file(site_file, create_labels=True)
    (task,) = annotator.next()
    old = site.label_id("Sign")
    undo()
    site.import_file(site_file, create_labels=True)
    r = annotator.put(
        f"sentences/{task['id']}/annotation",
        {"spans": [{"start": 3, "end": 5, "label": old}], "labels_version": 2},
    )
    assert r.status_code == 200
    assert site.corpus()[TEXT] == {"头痛": "Sign"}
    site.decide(TEXT, {"头痛": "Sign"} | COLD)
    assert site.corpus()[TEXT] == {"头痛": "Sign"} | COLD


def test_a_late_save_to_a_copy_can_be_revised(site, annotator):
    undo = site.import_file({TEXT: None})
    (task,) = annotator.next()
    undo()
    site.import_file({TEXT: None})
    first = annotator.save(task["id"], (0, 2, "disease")).json()["save_id"]
    assert annotator.save(task["id"], (3, 5, "symptom"), base=first).status_code == 200
    assert site.corpus() == {TEXT: HEAD}


@pytest.mark.parametrize("meanwhile", ["fix", "undo", "withdraw"])
def test_a_completion_changes_only_what_its_author_changed(
    site, annotator, teammate, label, meanwhile
):
    site.import_file({TEXT: None})
    label(teammate, TEXT, COLD)
    undo = site.fix("头痛", "symptom") if meanwhile == "undo" else None
    requeue(site, annotator)
    (task,) = annotator.next()
    if meanwhile == "withdraw":
        site.call("delete", "requeue")
    else:
        undo() if undo else site.fix("头痛", "symptom")
    spans = [*task["spans"], {"start": 6, "end": 8, "label": site.label_id("sign")}]
    annotator.put(
        f"sentences/{task['id']}/annotation", {"spans": spans, "completes": task["spans"]}
    )
    assert site.corpus() == {TEXT: COLD | SIGN | (HEAD if meanwhile == "fix" else {})}
    assert agreement(site)["overall"]["sentences"] == 0
