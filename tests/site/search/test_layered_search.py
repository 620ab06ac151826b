"""Search, terms, previews and histories in a corpus with layers."""

import pytest

from nermodels.markup import Markup
from tests.site.layered_corpus import PLAIN, TWINS, TWO_SYMPTOMS, span
from tests.site.layers import TEXT

LABEL_FILTERS = {"label", "attribute", "attribute_unset", "relation", "category"}


@pytest.fixture
def found(reviewer, corpus):
    def texts(**query):
        query = {k: corpus[v] if k in LABEL_FILTERS else v for k, v in query.items()}
        return [row["text"] for row in reviewer.get("sentences", query).json()["sentences"]]

    return texts


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"attribute": "status=absent"}, [TEXT, TWO_SYMPTOMS]),
        ({"attribute": "status=absent", "entity": "头痛"}, [TEXT]),
        ({"attribute": "status=absent", "label": "treatment"}, []),
        ({"attribute": "severe", "code_prefix": "R5"}, []),
        ({"attribute": "status=possible"}, []),
        ({"attribute": "symptom"}, []),
        ({"attribute_unset": "status=absent"}, [TWINS, PLAIN]),
        ({"attribute_unset": "severe", "entity": "头痛"}, [TEXT, PLAIN]),
        ({"attribute_unset": "therapy"}, []),
        ({"code": "r51"}, [TEXT]),
        ({"code_prefix": "r51"}, [TEXT, TWO_SYMPTOMS]),
        ({"code_prefix": "R51", "entity": "头痛"}, [TEXT]),
        ({"code_prefix": "51"}, []),
        ({"code_prefix": "R_1"}, []),
        ({"coded": True}, [TEXT, TWO_SYMPTOMS]),
        ({"coded": False}, [TWO_SYMPTOMS, TWINS, PLAIN]),
        ({"coded": False, "label": "treatment"}, []),
        ({"relation": "treats"}, [TEXT, TWO_SYMPTOMS]),
        ({"relation": "treats", "entity": "头痛"}, [TEXT]),
        ({"relation": "treats", "entity": "服药"}, [TWO_SYMPTOMS]),
        ({"relation": "treats", "label": "body_part"}, []),
        ({"relation": "site"}, []),
        ({"nested": True}, [TEXT, TWINS]),
        ({"nested": False, "entity": "头痛"}, [TWO_SYMPTOMS, PLAIN]),
        ({"entity": "头", "label": "body_part"}, [TEXT]),
        ({"label": "symptom"}, [TEXT, TWO_SYMPTOMS, TWINS, PLAIN]),
        ({"category": "therapy"}, [TEXT]),
        ({"category": "diagnosis", "entity": "头痛", "text": "发热"}, [TWO_SYMPTOMS]),
        ({"categorised": True}, [TEXT, TWO_SYMPTOMS]),
        ({"categorised": False}, [TWINS, PLAIN]),
    ],
)
def test_one_span_must_pass_every_filter(found, query, expected):
    assert found(**query) == expected


def test_results_have_every_layer(reviewer, corpus):
    row = reviewer.get("sentences").json()["sentences"][0]
    assert [s.get("codes") for s in row["spans"]] == [None, ["R51"], None]
    assert row["relations"] == [{"head": 2, "tail": 1, "label": corpus["treats"]}]
    assert row["categories"] == [corpus["therapy"]]


def test_a_save_shows_at_once(found, add, annotator):
    sentence = add("咳嗽")[0]
    assert found(code="R05") == []
    saved = annotator.save_markup(sentence, Markup([span(0, 2, "symptom", codes="R05")])).json()
    assert found(code="R05") == ["咳嗽"]
    annotator.save_markup(sentence, Markup([span(0, 2, "symptom")]), base=saved["save_id"])
    assert found(code="R05") == []
    assert found(coded=False, entity="咳嗽") == ["咳嗽"]


def test_label_changes_show_before_their_job_runs(found, corpus, manager):
    manager.post(f"labels/{corpus['status=absent']}/merge", {"into": corpus["status=possible"]})
    assert found(attribute="status=possible") == [TEXT, TWO_SYMPTOMS]
    manager.post(f"labels/{corpus['treatment']}/retire")
    assert found(relation="treats") == []
    manager.post(f"labels/{corpus['layer:codes']}/retire")
    assert found(code="R51") == found(coded=False) == []
    manager.post(f"labels/{corpus['therapy']}/retire")
    assert found(categorised=False) == [TEXT, TWINS, PLAIN]


def test_terms_count_inner_spans_and_show_codes(reviewer, corpus):
    terms = {row["text"]: row for row in reviewer.get("terms").json()["terms"]}
    counts = {text: row["count"] for text, row in terms.items()}
    assert counts == {"头痛": 3, "感冒": 2, "头": 1, "发热": 1, "布洛芬": 1, "服药": 1}
    assert terms["头痛"]["codes"] == [{"code": "R51", "count": 1}]
    assert [use["code"] for use in terms["发热"]["codes"]] == ["R50.9", "R51.1"]
    assert terms["头"]["codes"] == []


@pytest.mark.parametrize(
    ("name", "uses", "texts", "resting"),
    [
        ("symptom", 5, [TEXT, TWO_SYMPTOMS, TWINS, PLAIN], [4, 3, 2]),
        ("treatment", 2, [TEXT, TWO_SYMPTOMS], [0, 0, 2]),
        ("status=absent", 2, [TEXT, TWO_SYMPTOMS], [0, 0, 0]),
        ("treats", 2, [TEXT, TWO_SYMPTOMS], [0, 0, 0]),
        ("site", 0, [], [0, 0, 0]),
        ("diagnosis", 1, [TWO_SYMPTOMS], [0, 0, 0]),
        ("layer:codes", 2, [TEXT, TWO_SYMPTOMS], [0, 0, 0]),
        ("layer:nesting", 4, [TEXT, TWINS], [0, 0, 0]),
    ],
)
def test_the_use_of_each_kind_of_label(manager, corpus, name, uses, texts, resting):
    use = manager.get(f"labels/{corpus[name]}/use").json()
    assert (use["entities"], use["sentences"]) == (uses, len(texts))
    assert [row["text"] for row in use["samples"]] == texts
    assert list(use["resting"].values()) == resting


def test_a_history_tells_what_each_event_changed(worked_sentence, corpus, manager):
    manager.post(f"labels/{corpus['treats']}/retire")
    history = manager.get(f"sentences/{worked_sentence.pk}").json()
    names = {pk: name for name, pk in corpus.items()}

    def told(change):
        what = change.get("code") or names[change.get("label") or change["span"]["label"]]
        return "-+"[change["adds"]] + what

    assert [
        (event["kind"], event["standing"], " ".join(sorted(map(told, event.get("changes", [])))))
        for event in history["events"]
    ] == [
        ("save", "replaced", ""),
        ("save", "current", "+R51 +body_part +status=absent +therapy +treats -G44 -status=present"),
        ("fix", "replaced", "+R52"),
        ("decision", "current", "+status=possible -status=absent"),
        ("decision", "undone", "+diagnosis -therapy -treats"),
        ("fix", "undone", "+R53"),
    ]
    assert history["events"][1]["relations"] == [{"head": 2, "tail": 1, "label": corpus["treats"]}]
    assert "relations" not in history
    assert [(a["name"], a["kind"]) for a in history["retired_labels"]] == [("treats", "relation")]
