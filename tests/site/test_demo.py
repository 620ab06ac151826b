from annotator.corpus.models import Sentence
from annotator.demo import create_demo
from annotator.labelling.models import Annotation
from annotator.labelling.validation import check_markup
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.facts import FactKind
from nermodels.layers import ALL_LAYERS


def test_a_newcomer_has_suggestions_at_once(admin):
    create_demo()
    for project in Project.objects.filter(name__startswith="Demo"):
        tasks = admin.post(f"/api/projects/{project.pk}/queue", {"count": 5}).json()["sentences"]
        assert sum(bool(task["suggestions"]) for task in tasks) >= 3
    assert Sentence.objects.count() > 280


def test_it_is_added_once_even_if_renamed(db):
    create_demo()
    Project.objects.filter(pk=Project.objects.first().pk).update(name="我的")
    create_demo()
    assert Project.objects.count() == 3


def test_the_clinical_demo_fits_its_schema_and_has_a_dispute_in_each_layer(db):
    create_demo()
    project = Project.objects.get(changeset__details__demo="clinical")
    labels, used = LabelSet(project), set()
    for each in Annotation.objects.filter(project=project):
        assert each.author.name.startswith("model-labelled")
        check_markup(project, each.sentence.text, each.markup, labels, given=[])
        used |= each.markup.layers()
    assert used == ALL_LAYERS
    disputed = []
    for sentence in Sentence.objects.filter(project=project, state="disputed"):
        ours, theirs = (each.markup.facts() for each in sentence.annotations.all())
        disputed += {fact.kind for fact in ours ^ theirs}
    assert sorted(disputed) == sorted(FactKind)
