"""Getting a pretrained encoder from a hub or a folder, and what is said when that fails."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from huggingface_hub import constants, hf_api
from safetensors.torch import load_file

import nermodels
from nermodels.cli import main
from nermodels.messages import UserError
from nermodels.training import hub as module
from tests.hub import NAME, Hub

POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:0a\nsize 411578458\n"


@pytest.fixture
def folder(encoder, tmp_path):
    """As the default encoder is published: `.bin` weights, beside others that we do not need."""
    folder = Path(shutil.copytree(encoder, tmp_path / "编码器"))
    torch.save(load_file(folder / "model.safetensors"), folder / "pytorch_model.bin")
    tokens = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    (folder / "vocab.txt").write_text("\n".join(tokens) + "\n", encoding="utf-8")
    (folder / "tf_model.h5").write_text(POINTER)
    for name in ("model.safetensors", "tokenizer.json"):
        (folder / name).unlink()
    return folder


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    with Hub(folder) as hub:
        address = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(hf_api.api, "endpoint", hub.url)
        yield hub


def train(corpus, encoder, **options):
    return nermodels.train("roberta-c", corpus[:8], encoder=str(encoder), epochs=1, **options)


def test_an_encoder_is_downloaded_once_and_then_needs_no_hub(corpus, hub, folder):
    seen = []
    train(corpus, NAME, on_progress=seen.append)
    needed = ["config.json", "tokenizer_config.json", "vocab.txt", "pytorch_model.bin"]
    assert [path for method, path in hub.requests if method == "GET"] == [
        f"/api/models/{NAME}",
        *(f"/{NAME}/resolve/main/{name}" for name in needed),
    ]
    downloads = [each.download for each in seen if each.download]
    size = (folder / "pytorch_model.bin").stat().st_size
    assert (downloads[0], downloads[-1]) == ((0, 0), (size, size))

    hub.hangs, hub.requests, seen = True, [], []
    train(corpus, NAME, on_progress=seen.append)
    assert hub.requests == [] and not any(each.download for each in seen)


def test_a_download_that_was_cut_off_is_finished_next_time(corpus, hub):
    def cancel(progress):
        if hub.requests and hub.requests[-1][1].endswith(".bin"):
            raise InterruptedError

    with pytest.raises(InterruptedError):
        train(corpus, NAME, on_progress=cancel)
    assert train(corpus, NAME).labels


def test_a_hub_that_never_answers_is_given_up(corpus, hub, monkeypatch):
    monkeypatch.setattr(module, "PATIENCE_SECONDS", 0.2)
    hub.hangs = True
    with pytest.raises(UserError, match=r"did not answer.*HF_ENDPOINT.*folder"):
        train(corpus, NAME)


@pytest.mark.parametrize(
    ("method", "chunk_size", "tries"),
    [("HEAD", 10**7, 1), ("GET", 10**7, 6), ("GET", 100, 4)],
    ids=["before the weights", "within their first chunk", "later, and cannot resume"],
)
def test_a_hub_that_stalls_is_given_up(corpus, hub, monkeypatch, method, chunk_size, tries):
    monkeypatch.setattr(module, "PATIENCE_SECONDS", 2)
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 1)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", chunk_size)
    hub.stalls_at = method
    with pytest.raises(UserError, match="did not answer"):
        train(corpus, NAME)
    assert hub.requests.count((method, f"/{NAME}/resolve/main/pytorch_model.bin")) == tries
    hub.stalls_at = None
    assert train(corpus, NAME).labels


@pytest.mark.parametrize(
    ("name", "message"),
    [("tiny/typo", "no public model"), (r"D:\models\bert", "neither a folder nor a hub name")],
)
def test_a_wrong_name_is_told_from_a_hub_that_is_down(corpus, hub, name, message):
    with pytest.raises(UserError, match=message):
        train(corpus, name)


def cut(path):
    content = path.read_bytes()
    path.write_bytes(content[: content.rindex(b"\n", 0, len(content) // 2)])


DAMAGE = {
    "missing": Path.unlink,
    "empty": lambda path: path.write_bytes(b""),
    "pointer": lambda path: path.write_text(POINTER),
    "cut": cut,
    "foreign": lambda path: torch.save({"other.weight": torch.zeros(2)}, path),
    "longer": lambda path: path.write_bytes(path.read_bytes() + b"extra\n"),
}


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("vocab.txt", "missing", "lacks vocab.txt"),
        ("vocab.txt", "pointer", "vocab.txt is only a Git LFS pointer"),
        ("vocab.txt", "empty", "the vocabulary"),
        ("vocab.txt", "cut", "the vocabulary"),
        ("vocab.txt", "longer", "the vocabulary"),
        ("config.json", "missing", "lacks config.json"),
        ("config.json", "cut", "config.json is cut short"),
        ("pytorch_model.bin", "missing", "lacks model.safetensors / pytorch_model.bin"),
        ("pytorch_model.bin", "pointer", "pytorch_model.bin is only a Git LFS pointer"),
        ("pytorch_model.bin", "cut", "the weights file"),
        ("pytorch_model.bin", "empty", "the weights file"),
        ("pytorch_model.bin", "foreign", "the weights file"),
        ("model.safetensors", "empty", "the weights file"),
    ],
)
def test_a_broken_folder_is_refused_with_its_cause(corpus, folder, file, damage, message):
    DAMAGE[damage](folder / file)
    with pytest.raises(UserError, match=message) as refusal:
        train(corpus, folder)
    assert "--encoder" not in "".join(refusal.value.message)


def test_a_command_names_its_own_option(tmp_path, capsys):
    file = tmp_path / "train.bio"
    file.write_text("痒 B-symptom\n", encoding="utf-8")
    options = ["--train", file, "--encoder", tmp_path, "-o", tmp_path / "model"]
    assert main(["train", "--model", "roberta-c", *map(str, options)]) == 1
    assert "--encoder takes" in capsys.readouterr().err
