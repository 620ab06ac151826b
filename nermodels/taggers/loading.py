"""`nermodels.load`: open a saved model of any kind."""

import pkgutil
from pathlib import Path

from nermodels.taggers.base import Tagger
from nermodels.taggers.registry import model_info
from nermodels.taggers.storage import read_manifest


def load(folder: str | Path) -> Tagger:
    manifest = read_manifest(Path(folder))
    class_name = f"nermodels.taggers.{model_info(manifest.name).tagger}"
    kind: type[Tagger] = pkgutil.resolve_name(class_name)
    return kind.from_manifest(Path(folder), manifest)
