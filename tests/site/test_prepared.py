from datetime import timedelta
from uuid import uuid4

from django.forms import model_to_dict
from django.utils import timezone

from annotator.corpus.models import Sentence
from annotator.labelling import lookups
from annotator.labelling.authors import author_of
from annotator.labelling.models import Annotation, Claim
from annotator.prepared import delete_row, insert_row, prepared, update_row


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
    insert_row(written := Annotation(**here, **versions, spans=[[0, 2, 1]], save_id=uuid4()))
    find = prepared(lambda key, since: Annotation.objects.filter(save_id=key, created_at__gt=since))

    assert find(written.save_id, timezone.now() + timedelta(seconds=1)) == []
    (found,) = find(written.save_id, timezone.now() - timedelta(hours=1))
    assert model_to_dict(found) == model_to_dict(Annotation.objects.get(suggested__isnull=True))
    assert (found.spans, found.created_at) == ([[0, 2, 1]], written.created_at)
    assert found.is_check is False


def test_an_update_and_a_deletion_touch_one_row(add, annotator):
    one, two = add("头痛", "咳嗽")
    update_row(one, spans=[[0, 2, 1]], needed=2)
    assert list(Sentence.objects.order_by("pk").values_list("spans", "needed")) == [
        ([[0, 2, 1]], 2),
        (None, 0),
    ]
    update_row(one, spans=None)
    assert one.spans is None
    assert not Sentence.objects.filter(spans__isnull=False).exists()

    annotator.next(2)
    delete_row(Claim.objects.get(sentence=one))
    assert Claim.objects.get().sentence == two


def test_a_query_that_can_match_nothing_gives_nothing(add, annotator):
    add("头痛")
    assert annotator.next(0) == []
