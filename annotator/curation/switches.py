"""Turning on nesting or codes, the two layers for which one label stands."""

from django.db import transaction

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.curation.label_changes import undo_label_change
from annotator.curation.models import LabelChange
from annotator.curation.tasks import submit_relabel
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels
from annotator.projects.models import Project
from nermodels.layers import SWITCH_NAMES, LabelKind
from nermodels.messages import UserError


@transaction.atomic
def turn_on(project: Project, kind: LabelKind, *, by: User | None) -> None:
    """It is safe to repeat. If a manager turned the layer off, that is undone."""
    project.lock_and_refresh()
    if LabelSet(project).of_kind[kind]:
        return
    if deletion := _deletion(project, kind):
        undo_label_change(deletion, by=by)
        submit_relabel(project.pk, by=by)
    else:
        (switch,) = add_labels(project, [{"kind": kind, "name": SWITCH_NAMES[kind]}])
        audit(by, project.pk, "settings", f"Turned on {kind}", f"启用了{switch.name_zh}")


def refuse_new_switch_of_codes(project: Project) -> None:
    """Call it before adding that switch. Hidden codes would return, with no sentence settled."""
    if _deletion(project, LabelKind.CODES):
        raise UserError(
            "Codes have been turned off in this project. Turn them on again in Settings → Layers, "
            "or leave the file's codes out.",
            "本项目已关闭编码。请在“设置 → 标注层”中重新启用，或不导入文件中的编码。",
        )


def _deletion(project: Project, kind: LabelKind) -> LabelChange | None:
    changes = LabelChange.objects.filter(project=project, label__kind=kind, undone_at=None)
    return changes.filter(kind=LabelChange.Kind.DELETE).order_by("pk").last()
