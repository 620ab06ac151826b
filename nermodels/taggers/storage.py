"""A saved model is a folder of data files and a manifest. Nothing in it is a pickle."""

import json
import tempfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from nermodels.messages import UserError

#: Format 2 adds `trained_labels`. A model without them is written in format 1.
FORMAT = 2
MANIFEST = "model.json"
_OWN_FILES = (
    *("lexicon.json", "features.json", "tokenizer.json"),
    *("weights.safetensors", "network.onnx", "encoder.onnx"),
)


class Manifest(NamedTuple):
    format: int
    name: str
    labels: Sequence[str]
    settings: dict[str, Any]
    #: The CRC-32 of each other file, since damaged weights would load and tag wrongly.
    files: dict[str, int]
    #: If labels were renamed after training: today's name for each, in order, or None if deleted.
    trained_labels: dict[str, str | None] | None = None


def with_label_names(manifest: dict[str, Any], names: Mapping[str, str]) -> dict[str, Any]:
    """Make a newly trained model's manifest give each label as `names[label]`, or drop it."""
    renamed = {old: names.get(old) for old in manifest["labels"]}
    if all(old == new for old, new in renamed.items()):
        return manifest
    labels = sorted(set(filter(None, renamed.values())))
    return manifest | {"format": 2, "labels": labels, "trained_labels": renamed}


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def check_destination(folder: Path) -> None:
    """Refuse a folder where saving would replace anything but an earlier model."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise UserError(f"{nearest} is a file, not a folder.", f"{nearest} 是文件，不是文件夹。")
    # Such as the tokenizer.json of an encoder's own folder.
    if not (folder / MANIFEST).exists() and any((folder / name).exists() for name in _OWN_FILES):
        raise UserError(
            f"{folder} holds files that saving would replace. Choose a new folder.",
            f"保存会覆盖 {folder} 中已有的文件。请选择一个新文件夹。",
        )


def write_model(
    folder: Path,
    name: str,
    labels: Sequence[str],
    write: Callable[[Path], dict[str, Any]],
    names: Mapping[str, str] | None,
) -> None:
    """Write aside and then move in, so that a full disk spares the model that was there."""
    check_destination(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as temporary:
        draft = Path(temporary)
        settings = write(draft)
        paths = sorted(path for path in draft.rglob("*") if path.is_file())
        files = {path.relative_to(draft).as_posix(): _checksum(path) for path in paths}
        manifest = {
            "format": 1,
            "name": name,
            "labels": labels,
            "settings": settings,
            "files": files,
        }
        write_json(
            draft / MANIFEST, manifest if names is None else with_label_names(manifest, names)
        )
        for file in (*files, MANIFEST):
            (folder / file).parent.mkdir(exist_ok=True)
            (draft / file).replace(folder / file)


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise UserError(
            f"{folder} is not a saved model: it has no {MANIFEST}. Unzip a downloaded model first.",
            f"{folder} 不是已保存的模型：其中没有 {MANIFEST}。下载的模型请先解压。",
        )
    try:
        content = read_json(folder / MANIFEST)
        if content["format"] > FORMAT:
            raise UserError(
                f"The model in {folder} was saved by a newer version. Upgrade Zhupi to use it.",
                f"{folder} 中的模型由更新的版本保存。请升级朱批后再使用。",
            )
        manifest = Manifest(**content)
        files = dict(manifest.files)
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder / MANIFEST) from error
    for file, checksum in files.items():
        if not (folder / file).is_file() or _checksum(folder / file) != checksum:
            raise damaged(folder / file)
    return manifest


def damaged(path: Path) -> UserError:
    return UserError(
        f"{path} is missing or damaged. Copy or train the model again.",
        f"{path} 缺失或已损坏。请重新复制或训练该模型。",
    )


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
