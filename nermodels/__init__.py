"""Named-entity recognition on files: formats, models, scores and corpus quality."""

from nermodels import telemetry  # noqa: F401 (first, before any library loads)
from nermodels.taggers.base import Prediction, Progress, Tagger
from nermodels.taggers.catalogue import MODELS, ModelInfo
from nermodels.taggers.registry import load, train

__all__ = ["MODELS", "ModelInfo", "Prediction", "Progress", "Tagger", "load", "train"]
