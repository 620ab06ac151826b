"""Who may call the endpoints behind the corpus pages, and how many queries each takes."""

import re

import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.urls import get_resolver

from annotator.api.views import Access


def test_annotators_reach_nothing(annotator, add):
    apps = ["search", "dashboard", "curation", "deletion", "purging"]
    patterns = [each for app in apps for each in get_resolver(f"annotator.{app}.urls").url_patterns]
    routes = extract_views_from_urlpatterns(patterns)
    assert len(routes) > 15
    for callback, route, *_ in routes:
        path = re.sub("<.*?>", "1", route.replace("<int:project_id>", str(annotator.project.pk)))
        path, view = f"/api/{path}", callback.view_class
        for method in {"get", "post", "put", "patch", "delete"} & set(dir(view)):
            assert getattr(view, method).access >= Access.REVIEWER
            assert annotator.generic(method.upper(), path).status_code == 403, path


@pytest.mark.parametrize(
    ("path", "queries"),
    [
        ("dashboard", 10),
        ("sentences?text=头痛&limit=5", 7),
        ("sentences?entity=头痛&limit=5", 7),
        ("sentences/{sentence}", 12),
        ("terms", 6),
        ("facets", 5),
    ],
)
def test_query_counts(reviewer, annotator, teammate, add, django_assert_num_queries, path, queries):
    sentence, *_ = add(*[(f"头痛{n}", [(0, 2, "symptom")]) for n in range(30)])
    for person in (annotator, teammate):
        person.save(sentence)
        person.post(f"sentences/{sentence.pk}/comments", {"text": "?"})
    for first in ("dashboard", f"sentences/{sentence.pk}"):  # these load and record once
        reviewer.get(first)
    with django_assert_num_queries(queries):
        assert reviewer.get(path.format(sentence=sentence.pk)).status_code == 200
