from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotator.api.errors import say
from annotator.api.fields import MessageField, ModelSerializer, Serializer, StrictSerializer
from annotator.corpus.models import Split
from annotator.exchange.importing.choices import MODES, NO_SPLIT
from annotator.exchange.importing.control import STATES, state_of
from annotator.exchange.models import Upload
from annotator.jobs.serializers import JobSerializer
from nermodels.formats.reading import READERS
from nermodels.formats.source import ENCODINGS
from nermodels.layers import LabelKind, Layer

_SPLITS = [*Split.values, NO_SPLIT]
_LAYERS = [layer.value for layer in Layer]
_KINDS = [kind.value for kind in LabelKind]


def _choice(choices: Any, help_text: str) -> Any:
    return serializers.ChoiceField(
        list(choices), required=False, allow_blank=True, help_text=help_text
    )


def _text(help_text: str = "", length: int = 200) -> Any:
    return serializers.CharField(
        required=False, allow_blank=True, max_length=length, help_text=help_text
    )


def _flag(help_text: str) -> Any:
    return serializers.BooleanField(required=False, help_text=help_text)


def _names(**options: Any) -> Any:
    return serializers.ListField(child=serializers.CharField(), **options)


def _label_mapping(help_text: str = "") -> Any:
    child = serializers.CharField(allow_blank=True, max_length=100)
    return serializers.DictField(child=child, required=False, help_text=help_text)


class LabelsByKindSerializer(StrictSerializer):
    span = _label_mapping()
    attribute = _label_mapping()
    relation = _label_mapping()
    category = _label_mapping()


class FileChoicesSerializer(Serializer):
    annotator = _text()
    split = _choice(_SPLITS, "")
    question_columns = _names(required=False, allow_null=True, max_length=200)
    answer_columns = _names(required=False, allow_null=True, max_length=200)


class ImportChoicesSerializer(Serializer):
    format = _choice(READERS, "By default it is recognised from the content.")
    encoding = _choice(ENCODINGS, "By default it is recognised from the content.")
    question_columns = _names(required=False, allow_null=True, max_length=200)
    answer_columns = _names(required=False, allow_null=True, max_length=200)
    unfinished_as_labelled = _flag("Take unfinished records to have no other entity.")
    skip_faulty = _flag("Leave out faulty records and list them, in place of refusing the file.")
    tag_column = serializers.IntegerField(
        required=False,
        allow_null=True,
        min_value=2,
        max_value=200,
        help_text="Of a tag file's several columns of tags, the one to read, counted from 1.",
    )
    as_plain_text = _flag("Import a file as text, though it looks labelled in an unknown form.")
    code_points = _flag("A doccano file's offsets count characters, and not UTF-16 units.")
    strip_html = _flag("In text that is not labelled.")
    mask_numbers = _flag("Star out phone and ID-card numbers in such text. True by default.")
    mode = serializers.ChoiceField(MODES, required=False, help_text="By default, accepted.")
    annotator = _text("Whose work it is. By default, the file's name.")
    split = _choice(_SPLITS, "By default it follows the files' names or the records.")
    source = _text("For records that name none. By default, the file's or folder's name.")
    files = serializers.DictField(child=FileChoicesSerializer(), required=False)
    labels = _label_mapping(
        'From a label in the files, of any kind, to the project\'s, or to "" to leave it out.'
    )
    labels_by_kind = LabelsByKindSerializer(required=False, help_text="It overrides `labels`.")
    layers = serializers.ListField(
        child=serializers.ChoiceField(_LAYERS),
        required=False,
        allow_null=True,
        max_length=len(_LAYERS),
        help_text="The layers to keep. By default, all.",
    )
    create_labels = _flag("Without it, a label or layer that the project lacks stops the import.")
    keep_schema = _flag("Do not widen what the project's labels apply to.")
    complete = _flag("The files were labelled for every layer, so what they lack is absent.")


@extend_schema_field(str)
class _JsonText(serializers.JSONField):
    """A form field that holds JSON."""

    def __init__(self, inner: Any, help_text: str) -> None:
        super().__init__(required=False, help_text=help_text)
        self.inner = inner

    def to_internal_value(self, data: Any) -> Any:
        return self.inner.run_validation(super().to_internal_value(data))


class NewUploadSerializer(Serializer):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), allow_empty=False
    )
    preview = serializers.BooleanField(default=False, help_text="Check, and store nothing yet.")
    choices = _JsonText(ImportChoicesSerializer(), "`ImportChoices` as JSON.")
    paths = _JsonText(_names(), "A JSON list: each file's path, if they come from a folder.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs.setdefault("paths", [file.name for file in attrs["files"]])
        if len(attrs["paths"]) != len(attrs["files"]):
            raise serializers.ValidationError(
                {"paths": say("Give one for each file.", "须与文件一一对应。")}
            )
        return attrs


class ImportCountsSerializer(Serializer):
    records = serializers.IntegerField(help_text="Read from the files.")
    documents = serializers.IntegerField(help_text="New to the project.")
    sentences = serializers.IntegerField(help_text="New to the project.")
    labelled = serializers.IntegerField(help_text="New sentences that come with an annotation.")
    spans = serializers.IntegerField()
    suggested = serializers.IntegerField(help_text="Sentences that are given suggestions.")
    added_to_known = serializers.IntegerField(help_text="Annotations besides those.")
    differing = serializers.IntegerField(
        default=0, help_text="Sentences whose annotations differ, so that a reviewer must decide."
    )
    known = serializers.IntegerField(help_text="Documents that add nothing.")
    with_html = serializers.IntegerField(help_text="Texts that `strip_html` would change.")


class ImportFileSerializer(Serializer):
    name = serializers.CharField()
    format = serializers.CharField()
    encoding = serializers.CharField()
    records = serializers.IntegerField(allow_null=True, help_text="None if it was refused.")
    annotator = serializers.CharField()
    split = serializers.CharField()
    columns = _names()
    question_columns = _names()
    answer_columns = _names()


class ImportLabelSerializer(Serializer):
    name = serializers.CharField()
    spans = serializers.IntegerField()
    target = serializers.CharField()
    is_new = serializers.BooleanField()


class ImportLayerLabelSerializer(Serializer):
    kind = serializers.ChoiceField(_KINDS)
    name = serializers.CharField()
    count = serializers.IntegerField()
    target = serializers.CharField()
    is_new = serializers.BooleanField()


class ImportLayerSerializer(Serializer):
    layer = serializers.ChoiceField(_LAYERS)
    count = serializers.IntegerField(help_text="Its marks in the files.")
    is_new = serializers.BooleanField(help_text="The import turns it on.")
    is_left_out = serializers.BooleanField()


class MisfitSerializer(Serializer):
    use = MessageField()
    count = serializers.IntegerField()


class ImportKeySerializer(Serializer):
    label = serializers.CharField()  # type: ignore[assignment]
    key = serializers.CharField()
    note = MessageField(help_text="Why it is not the key asked for, or what its key was.")


class FileNoteSerializer(Serializer):
    kind = serializers.CharField()
    what = MessageField()
    count = serializers.IntegerField()
    places = MessageField(help_text="The first few.")


class SampleSpanSerializer(Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    label = serializers.CharField()  # type: ignore[assignment]
    attributes = _names(required=False)
    codes = _names(required=False)


class SampleRelationSerializer(Serializer):
    head = serializers.IntegerField()
    tail = serializers.IntegerField()
    label = serializers.CharField()  # type: ignore[assignment]


class ImportSampleSerializer(Serializer):
    text = serializers.CharField()
    spans = SampleSpanSerializer(many=True)
    relations = SampleRelationSerializer(many=True, required=False)
    categories = _names(required=False)
    suggested = serializers.BooleanField()
    place = MessageField()


class ImportSummarySerializer(Serializer):
    is_whole = serializers.BooleanField(help_text="False if reading stopped at a fault.")
    counts = ImportCountsSerializer()
    files = ImportFileSerializer(many=True, help_text="The first of them, if there are many.")
    file_count = serializers.IntegerField()
    labels = ImportLabelSerializer(many=True, help_text="Those of spans.")
    layer_labels = ImportLayerLabelSerializer(many=True, default=list)
    layers = ImportLayerSerializer(many=True, default=list, help_text="Those that the files have.")
    unknown_layers = serializers.ListField(
        child=serializers.ChoiceField([*_LAYERS, "spans"]),
        default=list,
        help_text="The project's layers of which some of the files say nothing.",
    )
    unknown_attributes = MessageField(
        required=False, help_text="The same for single attributes, as a list in words."
    )
    misfits = MisfitSerializer(
        many=True, default=list, help_text="What the project's schema does not allow so far."
    )
    label_keys = ImportKeySerializer(many=True, default=list, help_text="From a YEDDA `.config`.")
    notes = FileNoteSerializer(many=True)
    samples = ImportSampleSerializer(many=True)


class UndoPreviewSerializer(Serializer):
    removed = serializers.IntegerField(help_text="Documents that leave the project.")
    in_other_imports = serializers.IntegerField(help_text="Documents that a later import keeps.")
    worked_on = serializers.IntegerField(help_text="Documents that stay for people's work on them.")
    labels = _names(help_text="The labels of spans that go, by name.")
    layer_labels = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="The ids of the others, if any."
    )


class UploadSerializer(ModelSerializer):
    state = serializers.SerializerMethodField()
    choices = ImportChoicesSerializer()
    summary = ImportSummarySerializer(allow_null=True)
    job = JobSerializer(allow_null=True)
    created_by = serializers.CharField(source="created_by.username", default="")
    files_kept = serializers.SerializerMethodField()

    class Meta:
        model = Upload
        fields = [
            "id", "title", "state", "choices", "summary", "job", "files_kept", "created_by",
            "created_at",
        ]  # fmt: skip

    @extend_schema_field(serializers.ChoiceField(STATES))
    def get_state(self, upload: Upload) -> str:
        return state_of(upload)

    def get_files_kept(self, upload: Upload) -> int:
        return len(upload.files)


class ArchiveQuery(Serializer):
    metadata = serializers.BooleanField(default=False, help_text="Include documents' metadata.")


class ArchiveUploadSerializer(Serializer):
    file = serializers.FileField()
    name = serializers.CharField(
        max_length=100, allow_blank=True, default="", help_text="By default, the archived name."
    )
    link_accounts = serializers.BooleanField(
        default=False, help_text="Give people's work to the accounts here that have their names."
    )
