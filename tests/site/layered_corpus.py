"""A small corpus with every layer, and a project with every kind of work on layers."""

import pytest
from msgspec.structs import replace

from annotator.corpus.clock import read_clock
from annotator.labelling.authors import author_of
from annotator.labelling.changesets import undo_changeset
from annotator.labelling.decisions import decide, fix_in_bulk, undo_decision
from annotator.labelling.edits import FactEdit
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.facts import Fact
from nermodels.markup import Markup, Relation
from nermodels.spans import Span
from tests.site.layers import DRUG, FULL, HEAD, HEADACHE, TEXT


def span(start, end, label, values="", codes=""):
    return Span(start, end, label, frozenset(values.split()), frozenset(codes.split()))


#: 头痛 is present here, and it is 发热 that is absent, coded and treated.
TWO_SYMPTOMS = "头痛，无发热，服药"
TWINS, PLAIN, OPEN = "感冒", "头痛三天", "还没标"
CORPUS = [
    (TEXT, FULL),
    (
        TWO_SYMPTOMS,
        Markup(
            [
                span(0, 2, "symptom", "status=present severe"),
                span(4, 6, "symptom", "status=absent", "R50.9 R51.1"),
                span(7, 9, "treatment"),
            ],
            [Relation(2, 1, "treats")],
            frozenset({"diagnosis"}),
        ),
    ),
    (TWINS, Markup([span(0, 2, "disease"), span(0, 2, "symptom")])),
    (PLAIN, Markup([span(0, 2, "symptom")])),
    OPEN,
]


@pytest.fixture
def corpus(layered, add):
    """Imports `CORPUS`, and gives the id of every label by its name."""
    add(*CORPUS)
    return dict(layered.all_labels.values_list("name", "pk"))


def with_headache(**changes):
    return FULL.with_spans([HEAD, replace(HEADACHE, **changes), DRUG])


@pytest.fixture
def worked_sentence(layered, corpus, add, annotator, manager):
    """A sentence that was saved, revised, fixed, decided twice and fixed again. The last decision
    and the last fix are undone."""
    project, sentence = layered, add(TEXT + "。")[0]
    labels, author = LabelSet(project), author_of(project, manager.user)
    headache = Span(1, 3, corpus["symptom"])

    def fix(code):
        edits = {sentence.pk: [FactEdit(Fact(headache, code=code), adds=True)]}
        revision = read_clock(project).revision
        return fix_in_bulk(project, author, "头痛", edits, revision=revision, details={})

    def decide_on(markup):
        sentence.refresh_from_db()
        stored = labels.stored(markup)
        seen = {"revision": sentence.revision, "labels_version": project.labels_version}
        return decide(project, author, sentence.pk, stored, **seen)

    first = Markup([span(1, 3, "symptom", "status=present", "G44"), DRUG])
    saved = annotator.save_markup(sentence, first).json()
    assert annotator.save_markup(sentence, FULL, base=saved["save_id"]).status_code == 200
    fix("R52")
    project = Project.objects.get(pk=project.pk)
    decided = with_headache(
        attributes=frozenset({"status=possible"}), codes=frozenset({"R51", "R52"})
    )
    decide_on(decided)
    undo_decision(decide_on(Markup(decided.spans, (), frozenset({"diagnosis"}))))
    undo_changeset(fix("R53"), by=None)
    sentence.refresh_from_db()
    assert labels.named(sentence.markup) == decided
    return sentence
