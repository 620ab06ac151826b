"""What the review tests share. The spans are in 左侧头痛伴恶心."""

from annotator.projects.label_set import LabelSet
from nermodels.markup import Markup, Relation
from nermodels.spans import Span
from tests.site.layers import DRUG

HEAD, SICK, ILL = (2, 4, "symptom"), (5, 7, "symptom"), (2, 4, "disease")


def exact(client, query=""):
    return client.get(f"review/agreement?{query}").json()["overall"]["exact"]["value"]


def revise(person, sentence, *spans):
    base = person.get(f"sentences/{sentence.pk}/annotation").json()["save_id"]
    assert person.save(sentence, *spans, base=base).status_code == 200


def send_back(reviewer, sentence):
    """To everyone who labelled it."""
    address = f"review/cases/{sentence.pk}"
    authors = [answer["author"] for answer in reviewer.get(address).json()["answers"]]
    response = reviewer.post(f"{address}/send-back", {"authors": authors, "note": "头痛是症状"})
    assert response.status_code == 204


def accepted(sentence):
    """Its accepted spans as `(start, end, label's name)`, or None."""
    sentence.refresh_from_db()
    if sentence.markup is None:
        return None
    spans = LabelSet(sentence.project).named(sentence.markup).spans
    return [(span.start, span.end, span.label) for span in spans]


def accepted_markup(sentence):
    sentence.refresh_from_db()
    return sentence.markup and LabelSet(sentence.project).named(sentence.markup)


def headache(*attributes, codes=("R51",), start=1, label="symptom"):
    """头痛 in `tests.site.layers.TEXT`."""
    return Span(start, 3, label, frozenset(attributes), frozenset(codes))


def treated(finding, *others, category="therapy"):
    """Markup of `tests.site.layers.TEXT` in which the drug treats the finding."""
    return Markup([DRUG, finding, *others], [Relation(0, 1, "treats")], frozenset({category}))


def decide_as(reviewer, sentence, shown, **body):
    """Decide on markup as the API showed it, such as a proposal."""
    sentence.project.refresh_from_db()
    address = f"review/cases/{sentence.pk}"
    body |= {"spans": shown} if isinstance(shown, list) else shown
    body["revision"] = reviewer.get(address).json()["revision"]
    response = reviewer.post(address, body | {"labels_version": sentence.project.labels_version})
    assert response.status_code == 201, response.json()
    return response.json()["id"]
