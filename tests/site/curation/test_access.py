"""Who may call each endpoint, and what each costs."""

import re

import pytest

from annotator.api.views import Access
from annotator.curation import urls


def test_annotators_reach_nothing(annotator, add):
    patterns = [*urls.within_project, *urls.urlpatterns[1:]]
    assert len(patterns) > 15
    for pattern in patterns:
        path = re.sub("<.*?>", "1", str(pattern.pattern))
        path = path if pattern in urls.within_project else f"/api/{path}"
        view = pattern.callback.view_class
        for method in {"get", "post", "put", "patch", "delete"} & set(dir(view)):
            assert getattr(view, method).access >= Access.REVIEWER
            assert annotator.generic(method.upper(), path).status_code == 403, path


@pytest.mark.parametrize(
    ("path", "queries"),
    [
        ("dashboard", 9),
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
