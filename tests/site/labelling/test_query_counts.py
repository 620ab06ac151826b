"""The hot path's queries must not grow with the project, or with what a person has done."""

import pytest
from django.db import connection


@pytest.mark.parametrize("size", [5, 300])
def test_next_and_save(project, add, annotator, django_assert_num_queries, size):
    add(*(f"头痛{n}天" for n in range(size)))
    project.check_share = 0
    project.save()
    annotator.save(annotator.next()[0]["id"])
    span = {"start": 0, "end": 2, "label": project.all_labels.first().pk}
    with django_assert_num_queries(20):
        (task,) = annotator.next()
    # On SQLite, the insert into the entity index bypasses the cursor that counts.
    with django_assert_num_queries(22 if connection.vendor == "sqlite" else 23):
        annotator.put(f"sentences/{task['id']}/annotation", {"spans": [span]})


def test_a_save_that_brings_the_next_sentence(project, add, annotator, django_assert_num_queries):
    add(*(f"头痛{n}天" for n in range(5)))
    project.check_share = 0
    project.save()
    annotator.save(annotator.next()[0]["id"])
    (task,) = annotator.next()
    with django_assert_num_queries(38):
        annotator.put(f"sentences/{task['id']}/annotation", {"spans": [], "next": {"count": 1}})
