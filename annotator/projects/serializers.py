from typing import Any

from rest_framework import serializers

from annotator.accounts.models import Link
from annotator.accounts.serializers import password_field
from annotator.api.edits import base_field
from annotator.api.fields import IdField, MessageField, ModelSerializer, PageQuery, Serializer
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import MAX_LABELS
from annotator.projects.models import Label, Membership, Project, Role
from annotator.projects.scopes import with_scope_of_today
from annotator.projects.templates import TEMPLATES
from nermodels.layers import SWITCH_NAMES, LabelKind, Layer


class NewLabelSerializer(Serializer):
    name = serializers.CharField(max_length=100, help_text="As it is written in files.")
    name_en = serializers.CharField(max_length=100, required=False, allow_blank=True)
    name_zh = serializers.CharField(max_length=100, required=False, allow_blank=True)
    key = serializers.CharField(max_length=1, required=False, allow_blank=True)
    colour = serializers.RegexField(r"^#[0-9a-fA-F]{6}$", required=False)
    definition = serializers.CharField(max_length=5000, required=False, allow_blank=True)
    examples = serializers.ListField(
        child=serializers.CharField(max_length=500), max_length=200, required=False
    )


def _applies_to_field() -> serializers.ListField:
    return serializers.ListField(
        child=IdField(),
        allow_null=True,
        allow_empty=False,
        max_length=MAX_LABELS,
        required=False,
        help_text="The span labels that take this attribute, or take codes. Null means all.",
    )


class NewValueSerializer(NewLabelSerializer):
    is_default = serializers.BooleanField(
        required=False, help_text="The editor gives this value to each new span that takes it."
    )


class LabelFieldsSerializer(NewValueSerializer):
    applies_to = _applies_to_field()
    pairs = serializers.ListField(
        child=serializers.ListField(child=IdField(), min_length=2, max_length=2),
        allow_null=True,
        allow_empty=False,
        max_length=5000,
        required=False,
        help_text="The `[head, tail]` span labels that this relation joins. Null means any.",
    )
    kind = serializers.ChoiceField(
        [kind.value for kind in LabelKind],
        required=False,
        help_text="By default `span`. It never changes. `nesting` and `codes` turn that layer on.",
    )


class AnyNewLabelSerializer(LabelFieldsSerializer):
    name = serializers.CharField(
        max_length=100,
        required=False,
        help_text="As it is written in files. A choice's value is `attribute=value`. "
        "Only the kinds `nesting` and `codes` need no name.",
    )

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        if not (name := fields.get("name") or SWITCH_NAMES.get(fields.get("kind", ""))):
            raise serializers.ValidationError({"name": [self.error_messages["required"]]})
        return fields | {"name": name}


class LabelEditSerializer(LabelFieldsSerializer):
    base = base_field()


class NewAttributeSerializer(NewValueSerializer):
    applies_to = _applies_to_field()
    values = serializers.ListField(
        child=NewValueSerializer(),
        max_length=MAX_LABELS,
        required=False,
        help_text="Those of a choice, each named without its attribute. A flag has none.",
    )


class NewAssertionSerializer(Serializer):
    applies_to = _applies_to_field()


class LabelSerializer(ModelSerializer):
    examples = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Label
        fields = read_only_fields = [
            "id", "name", "name_en", "name_zh", "key", "colour", "definition", "examples",
        ]  # fmt: skip


class LayerLabelSerializer(LabelSerializer):
    kind = serializers.ChoiceField([kind.value for kind in LabelKind], read_only=True)
    applies_to = serializers.ListField(
        child=serializers.IntegerField(),
        allow_null=True,
        help_text="The span labels that take this value, or take codes. Null means all.",
    )
    pairs = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        allow_null=True,
        help_text="The `[head, tail]` span labels that this relation joins. Null means any.",
    )

    class Meta(LabelSerializer.Meta):
        read_only_fields = [*LabelSerializer.Meta.fields, "is_default"]
        fields = [*read_only_fields, "kind", "applies_to", "pairs"]


class TemplateSerializer(Serializer):
    id = serializers.CharField()
    name = MessageField()
    labels = NewLabelSerializer(many=True, help_text="Those of spans.")
    layers = serializers.ListField(child=serializers.ChoiceField([layer.value for layer in Layer]))


class NewProjectSerializer(Serializer):
    name = serializers.CharField(max_length=100)
    template = serializers.ChoiceField(list(TEMPLATES), required=False)
    labels = serializers.ListField(
        child=NewLabelSerializer(),
        max_length=MAX_LABELS,
        required=False,
        help_text="In place of the template's.",
    )


class ProjectSettingsSerializer(Serializer):
    name = serializers.CharField(max_length=100)
    guidelines = serializers.CharField(max_length=100_000, allow_blank=True)
    order = serializers.ChoiceField(Project.Order.choices)
    overlap_people = serializers.IntegerField(
        min_value=1, max_value=20, allow_null=True, help_text="Null: two once there are two."
    )
    overlap_share = serializers.FloatField(min_value=0, max_value=1)
    check_share = serializers.FloatField(min_value=0, max_value=0.5)
    require_review = serializers.BooleanField()
    warn_punctuation = serializers.BooleanField()
    several_categories = serializers.BooleanField()


class ProjectEditSerializer(ProjectSettingsSerializer):
    base = base_field()


class ProjectSerializer(ProjectSettingsSerializer):
    id = serializers.IntegerField()
    role = serializers.ChoiceField(Role.choices, help_text="Yours.")
    labels = LabelSerializer(many=True, read_only=True, help_text="Those of spans.")
    layer_labels = LayerLabelSerializer(many=True, read_only=True, help_text="Of other kinds.")
    layers = serializers.ListField(
        child=serializers.ChoiceField([layer.value for layer in Layer]),
        read_only=True,
        help_text="Those that are on.",
    )
    merged_labels = serializers.DictField(
        child=serializers.IntegerField(),
        read_only=True,
        help_text="For each merged label's id, the id of the label that it counts as.",
    )
    labels_version = serializers.IntegerField()
    guidelines_version = serializers.IntegerField()
    round = serializers.IntegerField()

    def to_representation(self, project: Project) -> dict[str, Any]:
        labels = LabelSet(project)
        others = [a for a in labels.by_id.values() if a.is_active and a.kind != LabelKind.SPAN]
        schema = {
            "labels": labels.active,
            "layer_labels": [with_scope_of_today(label, labels) for label in others],
            "layers": sorted(labels.layers),
            "merged_labels": {pk: now for pk, now in labels.successors.items() if pk != now},
        }
        return super().to_representation(vars(project) | schema)


class RoleSerializer(Serializer):
    role = serializers.ChoiceField(Role.choices)


class RoleEditSerializer(RoleSerializer):
    base = base_field()


class MemberSerializer(ModelSerializer):
    username = serializers.CharField(source="user.username")
    is_active = serializers.BooleanField(source="user.is_active", help_text="False if disabled.")

    class Meta:
        model = Membership
        fields = read_only_fields = ["user", "username", "role", "is_active"]


class InvitationSerializer(RoleSerializer):
    id = serializers.IntegerField()
    expires_at = serializers.DateTimeField(source="link.expires_at")
    created_by = serializers.CharField(source="link.created_by.username", allow_null=True)


class NewInvitationSerializer(RoleSerializer):
    id = serializers.IntegerField()
    url = serializers.CharField(help_text="Works once, for seven days. Shown only now.")


class LinkPurposeSerializer(Serializer):
    kind = serializers.ChoiceField(Link.Kind.choices)
    project = serializers.CharField(source="invitation.project.name", allow_null=True)
    project_id = serializers.IntegerField(source="invitation.project_id", allow_null=True)
    role = serializers.CharField(source="invitation.role", allow_null=True)
    username = serializers.CharField(source="user.username", allow_null=True)


class JoinSerializer(Serializer):
    username = serializers.CharField(max_length=60, required=False)
    password = password_field(required=False)


class JobQuery(PageQuery):
    kind = serializers.CharField(required=False)
