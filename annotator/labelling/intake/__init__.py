"""Storing documents and the work on them in bulk, for imports, archives and the demo."""

from annotator.labelling.intake.rows import (
    NewAnnotation,
    NewComment,
    NewDecision,
    NewDocument,
    NewRepeat,
    NewSentence,
)
from annotator.labelling.intake.writer import Intake

__all__ = [
    "Intake",
    "NewAnnotation",
    "NewComment",
    "NewDecision",
    "NewDocument",
    "NewRepeat",
    "NewSentence",
]
