"""Choosing known answers: accepted sentences that are dealt again, to check people's work."""

from django.db.models import Exists, Func, IntegerField, OuterRef, QuerySet, Subquery

from annotator.corpus.models import Sentence, Split
from annotator.corpus.reading import accepted
from annotator.labelling.assignments import set_checks
from annotator.labelling.authors import labellers
from annotator.labelling.exposure import uninformed_labellers
from annotator.labelling.models import Annotation, Decision
from annotator.projects.models import Project
from annotator.review.current_answers import labelled_by_several
from annotator.review.guideline_examples import is_example
from nermodels.markup import Markup
from nermodels.messages import UserError


def known_answers(project: Project) -> QuerySet[Sentence]:
    return Sentence.objects.of(project).filter(is_check=True)


def pick_known_answers(project: Project, count: int) -> int:
    """Choose at random among sentences whose spans rest on more than one annotator.

    Sentences that more of the team have yet to see come first.
    """
    here = {"sentence": OuterRef("pk")}
    decided = Decision.objects.by_reviewers(project).filter(**here)
    imported = Annotation.objects.filter(**here, is_current=True, is_trusted=True)
    sure = accepted(project).filter(
        labelled_by_several(project) | Exists(decided) | Exists(imported)
    )
    usable = sure.filter(is_check=False).exclude(markup=Markup()).exclude(split=Split.TEST)
    if not usable.exists():
        raise UserError(
            "No sentence is sure enough yet. It must have been reviewed, agreed by two people, or "
            "imported as accepted.",
            "还没有足够可靠的句子：须经过审核、两人标注一致，或作为已采纳的标注导入。",
        )
    people = uninformed_labellers(project).annotate(count=Func("id", function="COUNT"))
    usable = usable.alias(people=Subquery(people.values("count"), output_field=IntegerField()))
    if labellers(project).exists():  # else they are chosen for a team that has yet to join
        usable = usable.filter(people__gt=0)
    # The 1,000 extra make up for guideline examples, which only Python can tell.
    drawn = usable.order_by("-people", "shuffle_key").values_list("pk", "text")[: count + 1000]
    ids = [pk for pk, text in drawn if not is_example(project, text)][:count]
    if not ids:
        raise UserError(
            "Everyone has already seen each sentence that is sure enough, so none could be dealt "
            "as a check. Decide some that only one person has labelled, or import accepted ones.",
            "足够可靠的句子大家都已见过，无法再用于抽查。请审核一些只有一人标注的句子，"
            "或导入已采纳的标注。",
        )
    return set_checks(project, ids, is_check=True)
