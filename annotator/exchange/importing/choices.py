from dataclasses import dataclass, field
from typing import Any

from nermodels.formats import ReadOptions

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
    strip_html: bool = False
    mask_numbers: bool = True

    mode: str = "accepted"
    annotator: str = ""
    split: str = ""
    source: str = ""
    #: From a file's name to its own `annotator`, `split`, `question_columns` and `answer_columns`.
    files: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: From a label in the files to the project's name for it, or to "" to leave its spans out.
    labels: dict[str, str] = field(default_factory=dict)
    create_labels: bool = False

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
            files=self.files,
        )
