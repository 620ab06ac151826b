from datetime import timedelta
from typing import Any

from django.db import migrations

#: Each kind of link, with its life and the action of the audit entry that was written with it.
KINDS = {"invitation": (timedelta(days=7), "invite"), "reset": (timedelta(days=1), "reset")}


def name_makers(apps: Any, schema_editor: Any) -> None:
    """Read each link's maker from the audit log, and end those whose maker has lost the right."""
    Link, User, AuditEntry = (apps.get_model("accounts", n) for n in ("Link", "User", "AuditEntry"))
    Membership = apps.get_model("projects", "Membership")
    Link.objects.filter(user__is_active=False).delete()
    for link in Link.objects.filter(kind__in=KINDS):
        life, action = KINDS[link.kind]
        made, margin = link.expires_at - life, timedelta(seconds=5)
        entries = AuditEntry.objects.filter(
            action=action, created_at__range=(made - margin, made + margin)
        )
        entry = min(entries, key=lambda entry: abs(entry.created_at - made), default=None)
        maker = entry and User.objects.filter(username=entry.actor).first()
        if not (entry and maker):
            continue
        managed = Membership.objects.filter(project=entry.project_id, user=maker, role="manager")
        if maker.is_active and (maker.is_admin or managed.exists()):
            link.created_by = maker
            link.save(update_fields=["created_by"])
        else:
            link.delete()


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_link_created_by"), ("projects", "0001_initial")]

    operations = [migrations.RunPython(name_makers, migrations.RunPython.noop)]
