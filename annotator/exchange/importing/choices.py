from dataclasses import dataclass, field
from typing import Any

from nermodels.formats import ReadOptions
from nermodels.layers import ALL_LAYERS, SWITCH_NAMES, LabelKind, Layer

#: How labelled records enter.
MODES = ("accepted", "annotations", "suggestions")
#: A file's split when the user wants none kept: a stable hash then holds out about a tenth.
NO_SPLIT = "none"


@dataclass(frozen=True, kw_only=True)
class Choices:
    """All that a user can decide about an import. What is left empty follows from the files."""

    format: str | None = None
    encoding: str | None = None
    question_columns: list[str] | None = None
    answer_columns: list[str] | None = None
    unfinished_as_labelled: bool = False
    skip_faulty: bool = False
    tag_column: int | None = None
    as_plain_text: bool = False
    code_points: bool = False
    #: The layers to keep. None is all.
    layers: list[str] | None = None
    strip_html: bool = False
    mask_numbers: bool = True

    mode: str = "accepted"
    annotator: str = ""
    split: str = ""
    source: str = ""
    #: From a file's name to its own `annotator`, `split`, `question_columns` and `answer_columns`.
    files: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: From a label in the files, of any kind, to the project's name for it, or to "" to leave its
    #: marks out. An attribute's name stands for each of its values.
    labels: dict[str, str] = field(default_factory=dict)
    #: The same for each kind of label by itself. It overrides `labels`.
    labels_by_kind: dict[str, dict[str, str]] = field(default_factory=dict)
    #: Create labels, turn layers on and, unless `keep_schema`, widen what labels apply to.
    create_labels: bool = False
    keep_schema: bool = False
    #: The files were labelled for all of the project's layers, so what they lack is absent.
    complete: bool = False

    @property
    def widens_schema(self) -> bool:
        return self.create_labels and not self.keep_schema

    @property
    def kept_layers(self) -> frozenset[Layer]:
        if self.mode == "suggestions":  # a suggestion is a flat span
            return frozenset()
        return ALL_LAYERS if self.layers is None else frozenset(map(Layer, self.layers))

    def mapping_of(self, kind: LabelKind) -> dict[str, str]:
        return {} if kind in SWITCH_NAMES else self.labels | self.labels_by_kind.get(kind, {})

    def read_options(self) -> ReadOptions:
        return ReadOptions(
            format=self.format or None,
            encoding=self.encoding or None,
            question_columns=self.question_columns,
            answer_columns=self.answer_columns,
            unfinished_as_labelled=self.unfinished_as_labelled,
            skip_faulty=self.skip_faulty,
            tag_column=self.tag_column,
            as_plain_text=self.as_plain_text,
            code_points=self.code_points,
            layers=self.kept_layers,
            files=self.files,
        )
