"""Named-entity recognition on files: formats, models, scores and corpus quality."""

from nermodels import telemetry  # noqa: F401 (first, before any library loads)
from nermodels.taggers.base import Prediction, Tagger
from nermodels.taggers.loading import load
from nermodels.taggers.registry import MODELS, ModelInfo
from nermodels.training.progress import Progress
from nermodels.training.train import train

__all__ = ["MODELS", "ModelInfo", "Prediction", "Progress", "Tagger", "load", "train"]
