from datetime import timedelta

import pytest
from django.utils import timezone

from annotator.api.errors import Conflict
from annotator.corpus.clock import read_clock
from annotator.corpus.hashes import split_of
from annotator.corpus.models import Changeset, Entity, Sentence
from annotator.labelling import changesets
from annotator.labelling.authors import author_of, imported_author
from annotator.labelling.changesets import building, undo_changeset
from annotator.labelling.decisions import fix_in_bulk
from annotator.labelling.edits import Edit
from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
from annotator.labelling.tasks import check_changesets
from nermodels.digests import text_digest
from nermodels.markup import Markup

LABELLED = ("头痛", [(0, 2, "symptom")])


@pytest.fixture
def sweep(run_jobs):
    def sweep_after(**time):
        Changeset.objects.update(changed_at=timezone.now() - timedelta(**time))
        check_changesets()
        run_jobs()

    return sweep_after


def visible(project):
    return dict(Sentence.objects.of(project).values_list("text", "state"))


def test_an_import_is_invisible_until_it_ends(project, annotator):
    with building(project, "import", "file") as changeset:
        Intake(changeset).add_documents([NewDocument([NewSentence("头痛")])])
        assert annotator.next() == []
    assert annotator.next()[0]["text"] == "头痛"


def test_a_failed_import_is_swept_away(project, sweep):
    with pytest.raises(OSError, match="half"), building(project, "import", "file") as changeset:
        Intake(changeset).add_documents([NewDocument([NewSentence("头痛")])])
        raise OSError("half way")
    assert visible(project) == {}
    sweep(seconds=0)
    assert not Sentence.objects.exists()


def test_an_import_that_was_given_up_cannot_be_applied(project, sweep):
    with pytest.raises(Conflict), building(project, "import", "file") as changeset:
        Intake(changeset).add_documents([NewDocument([NewSentence("头痛")])])
        sweep(hours=1)
    assert not Sentence.objects.exists()


def contradict(project, sentence):
    with building(project, "import", "second") as changeset:
        other = NewAnnotation(imported_author(project, "second").pk, Markup())
        Intake(changeset).add_annotations([(sentence.pk, other)])
    return changeset


def test_other_labels_for_a_known_text_are_a_disagreement_until_undone(project, add):
    second = contradict(project, *add(LABELLED))
    assert visible(project) == {"头痛": "disputed"}
    undo_changeset(second, by=None)
    assert visible(project) == {"头痛": "accepted"}


def test_the_sweep_finishes_a_changeset_that_was_cut_off(project, add, sweep, monkeypatch):
    (sentence,) = add(LABELLED)
    with monkeypatch.context() as patch:
        patch.setattr(changesets, "settle_changeset", lambda changeset: None)
        contradict(project, sentence)
    sweep(minutes=2)
    assert visible(project) == {"头痛": "disputed"}


def test_undoing_an_import_spares_what_people_worked_on(project, add, annotator, sweep):
    worked, flagged, _ = add(LABELLED, "咳嗽", "发热")
    annotator.save(worked, (0, 1, "body_part"))
    annotator.post(f"sentences/{flagged.pk}/comments", {"text": "错别字"})
    assert undo_changeset(worked.changeset, by=None) == 2
    sweep(days=8)
    assert visible(project) == {"头痛": "accepted", "咳嗽": "open"}
    assert Sentence.objects.count() == 2
    assert [entity.text for entity in Entity.objects.of(project)] == ["头"]


def test_a_save_that_arrives_after_the_undo_keeps_its_sentence(project, add, annotator, sweep):
    late, _ = add("头痛", "咳嗽")
    undo_changeset(late.changeset, by=None)
    sweep(days=1)
    assert annotator.save(late).status_code == 200
    sweep(days=8)
    assert visible(project) == {"头痛": "accepted"}


def test_a_bulk_fix_is_undone_in_one_step(project, add, reviewer):
    sentences = add(LABELLED, LABELLED)
    fixes = {sentence.pk: [Edit(0, 2, None)] for sentence in sentences}
    author, revision = author_of(project, reviewer.user), read_clock(project).revision
    fix = fix_in_bulk(project, author, "", fixes, revision=revision, details={})
    assert Entity.objects.count() == 0
    undo_changeset(fix, by=reviewer.user)
    assert Entity.objects.count() == 2


@pytest.mark.parametrize(
    ("held_out", "share"), [(0, 0.1), (1000, 0.1), (5000, 0.02), (10**6, 0.005)]
)
def test_the_held_out_share_shrinks_but_never_to_nothing(held_out, share):
    splits = [split_of(text_digest(str(n)), held_out) for n in range(20_000)]
    assert splits.count("test") / len(splits) == pytest.approx(share, rel=0.2)
