from collections.abc import Mapping
from typing import Any

from annotator.accounts.models import AuditEntry, User
from annotator.api.wording import describe_change
from nermodels.messages import Message


def audit(actor: User | None, project_id: int | None, action: str, en: str, zh: str) -> None:
    """Record an export, a deletion or a change. Call it in the change's own transaction."""
    AuditEntry.objects.create(
        project_id=project_id,
        actor=actor.username if actor else "",
        action=action,
        summary=[en, zh],
    )


def audit_settings(
    actor: User | None, project_id: int, subject: Message, row: Any, changes: Mapping[str, Any]
) -> None:
    """Record the `changes` that are about to be made to `row`, which `subject` names."""
    described = [
        describe_change(field, getattr(row, field), value)
        for field, value in changes.items()
        if getattr(row, field) != value
    ]
    if described:
        en = f"Changed {subject.en}. " + "; ".join(change.en for change in described)
        zh = f"修改了{subject.zh}。" + "；".join(change.zh for change in described)
        audit(actor, project_id, "settings", en, zh)
