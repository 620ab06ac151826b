import json
import pkgutil
from datetime import timedelta
from importlib import import_module
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.forms import model_to_dict
from django.utils import timezone

import annotator as site
from annotator.corpus.models import Sentence
from annotator.labelling import lookups
from annotator.labelling.authors import author_of
from annotator.labelling.changesets import building
from annotator.labelling.decisions import decide
from annotator.labelling.edits import Edit, FactEdit
from annotator.labelling.models import Annotation, Claim
from annotator.prepared import PreparedQuery, delete_row, insert_row, prepared, update_row
from nermodels.facts import Fact
from nermodels.markup import Markup, Relation
from nermodels.spans import Span
from tests.markups import markup_of, triples


def prepared_queries():
    """Map each prepared query in the site's code to its name."""
    names = (module.name for module in pkgutil.walk_packages(site.__path__, "annotator."))
    modules = [import_module(name) for name in names if not name.endswith("__main__")]
    return {
        value: f"{module.__name__}.{name}"
        for module in modules
        for name, value in vars(module).items()
        if isinstance(value, PreparedQuery)
    }


def contents(rows):
    """Each row's loaded fields and annotations, with their types, since `1 == True`."""
    return [
        {name: (type(value), value) for name, value in vars(row).items() if name != "_state"}
        for row in rows
    ]


def assert_same_as_orm(rows, queryset):
    found, expected = contents(rows), contents(queryset)
    if queryset.ordered:
        assert found == expected
        return
    whole = queryset.all()  # with no order, a limit may keep any of the rows
    whole.query.clear_limits()
    allowed = contents(whole)
    assert len(found) == len(expected) and all(row in allowed for row in found)


def test_every_prepared_query_gives_what_the_orm_gives(
    project, manager, reviewer, annotator, teammate, add, run_jobs, monkeypatch
):
    """People work until each query has found rows. A new query may need a new step here."""
    untested, run = prepared_queries(), PreparedQuery.__call__
    assert lookups.sentences in untested

    def run_and_compare(query, *args, **options):
        rows = run(query, *args, **options)
        assert_same_as_orm(rows, query.build(*args, **options))
        if rows:
            untested.pop(query, None)
        return rows

    monkeypatch.setattr(PreparedQuery, "__call__", run_and_compare)
    add(("头痛三天", [(0, 2, "symptom")]))
    guess = {"start": 0, "end": 2, "label": "symptom", "confidence": 0.9}
    lines = (json.dumps({"text": f"头痛{n}天", "spans": [guess]}) for n in range(4))
    file = SimpleUploadedFile("predictions.jsonl", "\n".join(lines).encode())
    form = {"files": file, "choices": json.dumps({"split": "train"})}
    assert manager.post("imports", form, format="multipart").status_code == 202
    run_jobs()
    project.overlap_people, project.overlap_share = None, 1
    project.save()

    first, second = (task["id"] for task in annotator.next(2))
    Claim.objects.update(expires_at=timezone.now() + timedelta(minutes=1))  # due for renewal
    assert annotator.post(f"sentences/{first}/comments", {"text": "不确定"}).status_code < 300
    annotator.next(2)
    teammate.next(2)
    with building(project, "import", "unfinished"):
        save = {"save_id": str(uuid4()), "next": {"count": 2}}
        for person, spans, body in (
            (annotator, [(0, 2, "symptom")], save),
            (annotator, [(0, 2, "symptom")], save),  # sent again
            (teammate, [(0, 2, "disease")], {}),
        ):
            assert person.save(first, *spans, **body).status_code == 200
    for pk in (first, second):
        revision = Sentence.objects.get(pk=pk).revision
        decide(project, author_of(project, reviewer.user), pk, Markup(), revision=revision)
    annotator.next(1, exclude=[second])
    assert annotator.get(f"sentences/{first}/annotation").status_code == 200
    assert sorted(untested.values()) == []


def test_one_query_serves_other_values_and_lists_of_any_length(project, add):
    one, two, three = add("100%s", "it's", "?")
    with_text = prepared(lambda owner, text: Sentence.objects.filter(project=owner, text=text))
    for sentence in (one, two, three):
        assert with_text(project, sentence.text) == [sentence]
    for wanted in ([], [one], [three], [one, three], [two, three]):
        assert set(lookups.sentences([each.pk for each in wanted])) == set(wanted)


def test_rows_are_written_and_read_as_django_would(project, add, annotator):
    (sentence,), author = add("头痛"), author_of(project, annotator.user)
    versions = {"round": 1, "labels_version": 1, "guidelines_version": 1}
    here = {"project": project, "sentence": sentence, "author": author}
    markup = markup_of((0, 2, 1))
    typed = {"markup": markup, "edits": [Edit(0, 2, 1), FactEdit(Fact(label=2), adds=True)]}
    insert_row(written := Annotation(**here, **versions, **typed, save_id=uuid4()))
    find = prepared(lambda key, since: Annotation.objects.filter(save_id=key, created_at__gt=since))

    assert find(written.save_id, timezone.now() + timedelta(seconds=1)) == []
    (found,) = find(written.save_id, timezone.now() - timedelta(hours=1))
    assert model_to_dict(found) == model_to_dict(Annotation.objects.get(suggested__isnull=True))
    assert (triples(found.markup), found.created_at) == ([[0, 2, 1]], written.created_at)
    assert found.edits == written.edits != []
    assert found.is_check is False


def test_an_update_and_a_deletion_touch_one_row(add, annotator):
    one, two = add("头痛", "咳嗽")
    update_row(one, markup=markup_of((0, 2, 1)), needed=2)
    rows = Sentence.objects.order_by("pk").values_list("markup", "needed")
    assert [(triples(markup), needed) for markup, needed in rows] == [
        ([[0, 2, 1]], 2),
        (None, 0),
    ]
    update_row(one, markup=None)
    assert one.markup is None
    assert not Sentence.objects.filter(markup__isnull=False).exists()

    annotator.next(2)
    delete_row(Claim.objects.get(sentence=one))
    assert Claim.objects.get().sentence == two


def test_markup_with_more_than_spans_is_written_and_read_whole(add):
    (sentence,) = add("头痛发热")
    markup = Markup([Span(0, 2, 1, codes=frozenset({"R51"})), Span(2, 4, 1)], [Relation(0, 1, 2)])
    update_row(sentence, markup=markup)
    assert lookups.sentences([sentence.pk])[0].markup == Sentence.objects.get().markup == markup


def test_a_query_that_can_match_nothing_gives_nothing(add, annotator):
    add("头痛")
    assert annotator.next(0) == []
