from annotator.accounts.models import AuditEntry, User


def audit(actor: User | None, project_id: int | None, action: str, en: str, zh: str) -> None:
    """Record an export, deletion or change of access. Call it in the change's own transaction."""
    AuditEntry.objects.create(
        project_id=project_id,
        actor=actor.username if actor else "",
        action=action,
        summary=[en, zh],
    )
