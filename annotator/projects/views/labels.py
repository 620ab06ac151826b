from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from annotator.accounts.audit import audit, audit_settings
from annotator.api.edits import resolve_edit
from annotator.api.views import Access, endpoint
from annotator.projects import serializers
from annotator.projects.access import ProjectView
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import active_labels, add_attribute, add_labels, change_label
from annotator.projects.models import Label
from annotator.projects.scopes import SCOPE_FIELDS, describe_scope, with_scope_of_today
from annotator.projects.templates import assertion
from nermodels.layers import SWITCH_NAMES
from nermodels.messages import Message, UserError


class LabelsView(ProjectView):
    def audited(self, added: list[Label]) -> list[Label]:
        for label in added:
            en, zh = f"Added the label {label.name}", f"添加了标签“{label.name}”"
            audit(self.user, self.project.pk, "settings", en, zh)
        labels = LabelSet(self.project)
        return [with_scope_of_today(label, labels) for label in added]


class Labels(LabelsView):
    @endpoint(
        Access.MANAGER,
        body=serializers.AnyNewLabelSerializer,
        returns=serializers.LayerLabelSerializer,
        status=201,
    )
    def post(self, data: dict[str, Any]) -> Label:
        """Add a label of any kind. In sentences that are already labelled, it counts as unknown."""
        with transaction.atomic():
            self.project.lock_and_refresh()
            kind = data.get("kind")
            retired = self.project.all_labels.filter(kind=kind, state=Label.State.RETIRED)
            if kind in SWITCH_NAMES and retired.exists():
                raise UserError(
                    "This layer was turned off. Turn it on again in Settings, or with "
                    "`POST layers`, which brings back what was marked.",
                    "此标注层曾被关闭。请在“设置”中或用 `POST layers` 重新启用，以恢复原有标注。",
                )
            return self.audited(add_labels(self.project, [data]))[0]


class Attributes(LabelsView):
    @endpoint(
        Access.MANAGER,
        body=serializers.NewAttributeSerializer,
        returns=serializers.LayerLabelSerializer,
        many=True,
        status=201,
    )
    def post(self, data: dict[str, Any]) -> list[Label]:
        """Add a flag, or a choice with all of its values. Each value is a label."""
        with transaction.atomic():
            return self.audited(add_attribute(self.project, **data))


class Assertion(LabelsView):
    @endpoint(
        Access.MANAGER,
        body=serializers.NewAssertionSerializer,
        returns=serializers.LayerLabelSerializer,
        many=True,
        status=201,
    )
    def post(self, data: dict[str, Any]) -> list[Label]:
        """Add the choice of present (the default), absent, possible, history and other person."""
        with transaction.atomic():
            self.project.lock_and_refresh()
            taken = {label.key for label in active_labels(self.project)}
            fields = assertion(data.get("applies_to"), taken)
            return self.audited(add_attribute(self.project, **fields))


class OneLabel(ProjectView):
    @endpoint(
        Access.MANAGER,
        body=serializers.LabelEditSerializer,
        returns=serializers.LayerLabelSerializer,
    )
    def patch(self, label_id: int, data: dict[str, Any]) -> Label:
        """A change to a choice's own name, or to its `applies_to`, reaches all of its values."""
        with transaction.atomic():
            self.project.lock_and_refresh()
            label = get_object_or_404(
                self.project.all_labels, pk=label_id, state=Label.State.ACTIVE
            )
            if data.pop("kind", label.kind) != label.kind:
                raise UserError("A label's kind never changes.", "标签的种类不能更改。")
            labels = LabelSet(self.project)
            shown = with_scope_of_today(label, labels)
            changes = resolve_edit(serializers.LabelFieldsSerializer(), shown, data)
            subject = Message(f"the label {label.name}", f"标签“{label.name}”")
            plain = {field: changes[field] for field in changes if field not in SCOPE_FIELDS}
            audit_settings(self.user, self.project.pk, subject, label, plain)
            change_label(label, changes)
            old, new = describe_scope(shown, labels), describe_scope(label, labels)
            if old != new:
                en = f"Changed what {subject.en} applies to, from {old.en} to {new.en}"
                zh = f"将{subject.zh}的适用范围由 {old.zh} 改为 {new.zh}"
                audit(self.user, self.project.pk, "settings", en, zh)
        return with_scope_of_today(label, labels)
