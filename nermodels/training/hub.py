"""Finding a pretrained encoder's files: in a folder, in the hub's cache, or by one download.

transformers is then given a folder. Given a name, it asks the hub even about what is cached, with
no time limit, and has a conversion service work on weights that are not safetensors.
"""

from collections.abc import Callable, Iterable
from fnmatch import fnmatch
from json import JSONDecodeError
from pathlib import Path
from typing import Any

from huggingface_hub import (
    constants,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    model_info,
    try_to_load_from_cache,
)
from huggingface_hub.errors import (
    HFValidationError,
    LocalEntryNotFoundError,
    RepositoryNotFoundError,
)
from huggingface_hub.utils import httpx, tqdm, validate_repo_id  # type: ignore[attr-defined]

from nermodels.training.errors import EncoderError
from nermodels.training.progress import Download, Progress

#: How long the hub may be silent before a file begins. Its library limits waits within a file.
PATIENCE_SECONDS = 20
# This environment setting overrules any limit that is passed, and a huge one crashes the library.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, PATIENCE_SECONDS)
#: How often a mirror that cannot resume may begin a file again. The library would go on for ever.
RESTARTS = 2
CONFIG = "config.json"
VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
#: The first kind that there is serves.
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
_SETTINGS = (CONFIG, "tokenizer_config.json", "*tokens*.json", "merges.txt", "*.index.json")
_LFS_POINTER = b"version https://git-lfs"


def encoder_folder(name: str, report: Callable[[Progress], None]) -> Path:
    folder = Path(name) if Path(name).is_dir() else _cached(name) or _download(name, report)
    files = _needed(path.name for path in folder.iterdir() if path.is_file())
    _check_whole(name, files)
    for file in files:
        with (folder / file).open("rb") as stream:
            if stream.read(len(_LFS_POINTER)) == _LFS_POINTER:
                raise EncoderError(
                    f"{folder / file} is only a Git LFS pointer to the real file. Run `git lfs "
                    "pull` in that folder, or download the file from the model's page.",
                    f"{folder / file} 只是 Git LFS 指针，并非真正的文件。"
                    "请在该文件夹中运行 `git lfs pull`，或从模型页面下载该文件。",
                )
    return folder


def _matching(files: Iterable[str], *patterns: str) -> list[str]:
    return [file for file in files if any(fnmatch(file, pattern) for pattern in patterns)]


def _needed(files: Iterable[str]) -> list[str]:
    """The weights come last, so that a cache which has them has the rest."""
    own = sorted(file for file in files if "/" not in file)
    weights = next(filter(None, (_matching(own, kind) for kind in WEIGHTS)), [])
    return _matching(own, *_SETTINGS, *VOCABULARIES) + weights


def _lacking(files: list[str]) -> list[str]:
    parts = {
        CONFIG: [CONFIG],
        "vocab.txt / tokenizer.json": VOCABULARIES,
        "model.safetensors / pytorch_model.bin": WEIGHTS,
    }
    return [part for part, patterns in parts.items() if not _matching(files, *patterns)]


def _check_whole(name: str, files: list[str]) -> None:
    if lacking := _lacking(files):
        raise EncoderError(
            f"{name} does not hold an encoder: it lacks {', '.join(lacking)}. An encoder's folder "
            "has all the files from the model's page.",
            f"{name} 中没有完整的编码器：缺少 {'、'.join(lacking)}。"
            "编码器文件夹应包含模型页面上的所有文件。",
        )


def _cached(name: str) -> Path | None:
    try:
        validate_repo_id(name)
    except HFValidationError as error:
        raise EncoderError(
            f"The encoder {name} is neither a folder nor a hub name, which reads owner/model.",
            f"编码器 {name} 既不是已有的文件夹，也不是“作者/模型”形式的模型名。",
        ) from error
    config = try_to_load_from_cache(name, CONFIG)
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    return None if _lacking([path.name for path in folder.iterdir()]) else folder


def _download(name: str, report: Callable[[Progress], None]) -> Path:
    class Bar(tqdm):
        """The hub's library tells of its progress only to a progress bar."""

        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})
            self.restarts = 0

        def update(self, n: int = 1) -> None:
            self.restarts += n < 0
            if self.restarts > RESTARTS:
                raise ConnectionError("The download keeps breaking off.")
            self.n += n
            report(Progress(0, 0, download=Download(self.n, self.total or 0)))

    def fetch(file: str) -> str:
        # The download asks this too, but waits over six minutes for the answer.
        get_hf_file_metadata(hf_hub_url(name, file), timeout=PATIENCE_SECONDS)
        return hf_hub_download(name, file, tqdm_class=Bar)

    report(Progress(0, 0, download=Download(0, 0)))
    try:
        listed = model_info(name, timeout=PATIENCE_SECONDS).siblings or ()
        files = _needed(each.rfilename for each in listed)
        _check_whole(name, files)
        paths = [fetch(file) for file in files]
    except RepositoryNotFoundError as error:
        raise EncoderError(
            f"The encoder {name} is not a folder, and the hub has no public model of that name.",
            f"编码器 {name} 不是本地文件夹，模型库中也没有同名的公开模型。",
        ) from error
    except (httpx.HTTPError, LocalEntryNotFoundError, ConnectionError, JSONDecodeError) as error:
        raise _unavailable(name) from error
    report(Progress(0, 0))
    return Path(paths[0]).parent


def _unavailable(name: str) -> EncoderError:
    return EncoderError(
        f"The encoder {name} could not be downloaded: the hub did not answer, or refused. To use a "
        "mirror, set the environment variable HF_ENDPOINT to the mirror's address and start again. "
        "Or download its files elsewhere, and give their folder as the encoder.",
        f"无法下载编码器 {name}：模型库没有响应或拒绝了请求。如需使用镜像，请将环境变量 "
        "HF_ENDPOINT 设为镜像地址后重新启动；也可以在别处下载模型文件，"
        "再把所在文件夹指定为编码器。",
    )
