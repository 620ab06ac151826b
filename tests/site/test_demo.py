from annotator.corpus.models import Sentence
from annotator.demo import create_demo
from annotator.projects.models import Project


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
    assert Project.objects.count() == 2
