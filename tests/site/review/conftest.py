import pytest

from annotator.projects.label_set import LabelSet
from tests.site.layers import TEXT


@pytest.fixture
def ids(project):
    return LabelSet(project).ids


@pytest.fixture
def label_twice(project, add, annotator, teammate):
    """Add sentences that the annotator and the teammate each label with the given spans."""
    project.overlap_people, project.overlap_share = 2, 1
    project.save()

    def label(first, second, *, times=1, text="左侧头痛伴恶心", split="train", **body):
        sentences = add(*[text] * times, split=split)
        for sentence in sentences:
            annotator.save(sentence, *first, **body)
            teammate.save(sentence, *second, **body)
        return sentences[0]

    return label


@pytest.fixture
def decide(reviewer, ids):
    def post(sentence, *spans, **body):
        address = f"review/cases/{sentence.pk}"
        body.setdefault("revision", reviewer.get(address).json()["revision"])
        spans = [{"start": start, "end": end, "label": ids[name]} for start, end, name in spans]
        return reviewer.post(address, {"spans": spans, **body})

    return post


@pytest.fixture
def mark_twice(project, add, annotator, teammate):
    """Like `label_twice`, with a `Markup[str]` of any layers from each."""
    project.overlap_people, project.overlap_share = 2, 1
    project.save()

    def mark(first, second, *, times=1):
        sentences = add(*[TEXT] * times)
        for sentence in sentences:
            for person, markup in ((annotator, first), (teammate, second)):
                assert person.save_markup(sentence, markup).status_code == 200
        return sentences[0]

    return mark
