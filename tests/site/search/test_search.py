import pytest

from annotator.labelling.authors import author_of
from annotator.labelling.changesets import undo_changeset
from annotator.labelling.decisions import decide, undo_decision
from annotator.projects.actions import create_project
from nermodels.markup import Markup
from nermodels.spans import Span
from tests.markups import markup_of


def texts(person, **query):
    return [row["text"] for row in person.get("sentences", query).json()["sentences"]]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("头痛", ["头痛三天", "😀𬌗面头痛"]),
        ("痛三", ["头痛三天"]),
        ("𬌗", ["😀𬌗面头痛"]),
        ("%_", ["浓度5%_未知"]),
        ("%", ["浓度5%_未知", "3%盐水"]),
        ("_", ["浓度5%_未知"]),
        ("\\", ["a\\b 做CT"]),
        ("ct", ["a\\b 做CT"]),
        ("b 做", ["a\\b 做CT"]),
        ("头_", []),
        ("天😀", []),
        ("CT" + "x" * 50, []),
        ("'; --", []),
    ],
)
def test_text_is_literal(reviewer, add, words, expected):
    add("头痛三天", "😀𬌗面头痛", "浓度5%_未知", "3%盐水", "a\\b 做CT")
    assert texts(reviewer, text=words) == expected


def test_filters_combine(project, reviewer, annotator, add_document, ids):
    add_document(("头痛发热", [(0, 2, "symptom"), (2, 4, "disease")]), source="论坛")
    add_document(("偏头痛", [(0, 3, "disease")]), ("头痛病", [(0, 2, "disease")]), source="门诊")
    _, (mine, _) = add_document("不头痛", "咳嗽", split="test")
    annotator.save(mine)
    assert texts(reviewer, entity="头痛") == ["头痛发热", "头痛病"]
    assert texts(reviewer, entity="头痛", label=ids["disease"]) == ["头痛病"]
    assert texts(reviewer, label=ids["disease"]) == ["头痛发热", "偏头痛", "头痛病"]
    assert texts(reviewer, label=ids["disease"], source="门诊", text="偏") == ["偏头痛"]
    assert texts(reviewer, author=author_of(project, annotator.user).pk) == ["不头痛"]
    assert texts(reviewer, state="open") == ["咳嗽"]
    assert texts(reviewer, split="test") == ["不头痛", "咳嗽"]
    document = reviewer.get(f"sentences/{mine}").json()["document"]["id"]
    assert texts(reviewer, document=document) == ["不头痛", "咳嗽"]
    assert texts(reviewer, label=0) == texts(reviewer, author=0) == []
    facets = reviewer.get("facets").json()
    assert facets["sources"] == ["门诊", "论坛"]
    assert [author["name"] for author in facets["authors"]] == ["annotator", "file"]


@pytest.mark.parametrize("by", ["text", "label", "entity", "nothing"])
def test_pages_and_totals(reviewer, add, ids, by):
    add(*[(f"头痛{n}头痛", [(0, 2, "symptom"), (3, 5, "symptom")]) for n in range(5)])
    if by != "nothing":
        add("咳嗽")
    query = {"text": "头痛", "label": ids["symptom"], "entity": "头痛", "nothing": ""}
    for offset, shown in [(0, "01"), (2, "23"), (4, "4"), (9, "")]:
        page = reviewer.get("sentences", {by: query[by], "offset": offset, "limit": 2}).json()
        assert "".join(row["text"][2] for row in page["sentences"]) == shown
        assert page["count"] == 5


def test_undone_imports_and_other_projects_are_not_found(reviewer, admin, add_document):
    changeset, (gone,) = add_document(("头痛", [(0, 2, "symptom")]))
    _, (kept,) = add_document("头晕")
    assert texts(reviewer, text="头") == ["头痛", "头晕"]
    undo_changeset(changeset, by=None)
    assert texts(reviewer) == texts(reviewer, text="头") == ["头晕"]
    assert texts(reviewer, entity="头痛") == reviewer.get("terms").json()["terms"] == []
    assert reviewer.get(f"sentences/{gone}").status_code == 404
    admin.project = create_project("other")
    assert texts(admin) == texts(admin, text="头") == []
    assert admin.get(f"sentences/{kept}").status_code == 404


def test_spans_are_found_in_markup_that_has_other_layers(reviewer, add, ids):
    (sentence,) = add(("头痛", [(0, 2, "symptom")]))
    sentence.markup = Markup([Span(0, 2, ids["disease"], codes=frozenset({"R51"}))])
    sentence.save()
    assert texts(reviewer, label=ids["disease"]) == ["头痛"]


def test_a_null_character_is_refused(reviewer):
    assert reviewer.get("sentences", {"text": "\0"}).status_code == 400


def test_terms_by_frequency(reviewer, add, ids):
    add(
        ("头痛头痛", [(0, 2, "symptom"), (2, 4, "symptom")]),
        ("头痛感冒", [(0, 2, "disease"), (2, 4, "disease")]),
        ("感冒5%", [(0, 2, "disease"), (2, 4, "examination")]),
    )

    def terms(**query):
        return [(t["text"], t["count"]) for t in reviewer.get("terms", query).json()["terms"]]

    assert terms() == [("头痛", 3), ("感冒", 2), ("5%", 1)]
    assert terms(label=ids["disease"]) == [("感冒", 2), ("头痛", 1)]
    assert terms(text="%") == terms(offset=2) == [("5%", 1)]
    page = reviewer.get("terms", {"limit": 1}).json()
    assert page["more"]
    assert page["terms"][0]["labels"] == [
        {"label": ids["symptom"], "count": 2},
        {"label": ids["disease"], "count": 1},
    ]


def test_history_has_every_revision_decision_and_comment(project, reviewer, annotator, add, ids):
    (sentence,) = add("头痛三天")
    first = annotator.save(sentence, (0, 1, "body_part")).json()
    annotator.save(sentence, (0, 2, "symptom"), base=first["save_id"], seconds=4)
    annotator.post(f"sentences/{sentence.pk}/comments", {"text": "拿不准"})
    for end in (2, 3, 4):
        sentence.refresh_from_db()
        markup = markup_of((0, end, ids["disease"]))
        author = author_of(project, reviewer.user)
        decision = decide(
            project, author, sentence.pk, markup, revision=sentence.revision, comment=f"到{end}为止"
        )
    undo_decision(decision)
    history = reviewer.get(f"sentences/{sentence.pk}").json()
    assert history["spans"] == [{"start": 0, "end": 3, "label": ids["disease"]}]
    assert [
        (e["kind"], e["author"], e.get("standing"), [s["end"] for s in e.get("spans", [])])
        for e in history["events"]
    ] == [
        ("save", "annotator", "replaced", [1]),
        ("save", "annotator", "current", [2]),
        ("flag", "annotator", None, []),
        ("decision", "reviewer", "replaced", [2]),
        ("decision", "reviewer", "current", [3]),
        ("decision", "reviewer", "undone", [4]),
    ]
    flag = history["events"][2]
    assert (flag["answered_by"], flag["reply"]) == ("reviewer", "到2为止")
    assert (history["events"][1]["seconds"], history["events"][2]["comment"]) == (4, "拿不准")


def test_only_authors_with_a_live_answer_are_offered(add, annotator, teammate, reviewer):
    (labelled,) = add(("头痛", [(0, 2, "symptom")]))
    (other,) = add("发热")
    teammate.next()
    annotator.save(other)

    def authors():
        return [author["name"] for author in reviewer.get("facets").json()["authors"]]

    assert authors() == ["annotator", "file"]
    undo_changeset(labelled.changeset, by=None)
    assert authors() == ["annotator"]


def test_whoever_has_read_a_sentences_history_is_not_dealt_it(project, add, annotator, reviewer):
    project.overlap_people, project.overlap_share = 2, 1
    project.save()
    read, unread = add("头痛", "发热")
    for sentence in annotator.next(2):
        annotator.save(sentence["id"])
    reviewer.get(f"sentences/{read.pk}")
    assert [sentence["id"] for sentence in reviewer.next(2)] == [unread.pk]
