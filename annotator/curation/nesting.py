"""Whether nesting may be turned off."""

from itertools import chain

from django.db.models import Q

from annotator.corpus.reading import accepted, scan
from annotator.labelling.models import Annotation, PassCase
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from nermodels.layers import Layer
from nermodels.messages import UserError


def refuse_while_spans_nest(project: Project) -> None:
    """Without nesting, the editor could neither show such spans nor keep them."""
    labels = LabelSet(project)
    in_review = PassCase.objects.filter(project=project).values("sentence")
    unaccepted = Annotation.objects.current(project).filter(
        Q(sentence__markup__isnull=True) | Q(sentence__in=in_review)
    )
    rows = chain(scan(accepted(project), "id", "markup"), scan(unaccepted, "sentence", "markup"))
    nested = {
        sentence
        for _, sentence, markup in rows
        if Layer.NESTING in markup.layers() and Layer.NESTING in labels.resolve(markup).layers()
    }
    if nested:
        raise UserError(
            f"Nesting stays on while spans nest or overlap. Sentences in which they do: "
            f"{len(nested)}, those not yet accepted included. Remove the inner spans first, or "
            "delete their label.",
            f"有 {len(nested)} 句（含尚未采纳的）仍有嵌套或重叠的片段，因此不能关闭嵌套。"
            "请先去掉内层片段，或删除其标签。",
        )
