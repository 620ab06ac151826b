"""A pretrained transformer, loaded from a folder with a clear error for each damaged file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

from nermodels.messages import Message
from nermodels.training.errors import EncoderError

_LOCAL = {"local_files_only": True, "trust_remote_code": False}
_SETTINGS = Message("config.json", "配置文件 config.json ")
_VOCABULARY = Message(
    "the vocabulary (vocab.txt or tokenizer.json)", "词表（vocab.txt 或 tokenizer.json）"
)
_WEIGHTS = Message("the weights file (.safetensors or .bin)", "权重文件（.safetensors 或 .bin）")


class PretrainedEncoder(nn.Module):
    def __init__(self, folder: Path, layers: int | None) -> None:
        super().__init__()
        logging.set_verbosity_error()  # it would list the layers that we leave out on purpose
        logging.disable_progress_bar()
        with _reading(folder, _SETTINGS):
            config = AutoConfig.from_pretrained(folder, **_LOCAL)
            config.num_hidden_layers = min(config.num_hidden_layers, layers or 1_000)
        with _reading(folder, _VOCABULARY):
            tokenizer = AutoTokenizer.from_pretrained(folder, **_LOCAL)
            # Embeddings may be padded with a few rows that no token uses.
            if not 0.9 * config.vocab_size <= tokenizer.vocab_size <= config.vocab_size:
                raise ValueError("the tokens do not match the embeddings")
            self.tokenizer: Tokenizer = tokenizer.backend_tokenizer
        with _reading(folder, _WEIGHTS):
            self.model, loading = AutoModel.from_pretrained(
                folder, config=config, dtype="float32", output_loading_info=True, **_LOCAL
            )
            if any("pooler" not in name for name in loading["missing_keys"]):
                raise ValueError("some layers would be left random")
        self.model.get_input_embeddings().requires_grad_(False)  # large, and mostly never seen
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.width: int = config.hidden_size

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        """From what `taggers.encoder.tokenize` gives, to [batch, character, width]."""
        bias = (inputs["token_mask"][:, None, None] - 1) * 1e4
        states: Tensor = self.model(inputs["tokens"], attention_mask=bias).last_hidden_state
        return states.gather(1, inputs["holders"][..., None].expand(-1, -1, self.width))


@contextmanager
def _reading(folder: Path, part: Message) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # each of the readers has errors of its own, some of them bare
        raise EncoderError(
            f"In {folder}, {part.en} is cut short, damaged or from another model. "
            "Copy or download it again.",
            f"{folder} 中的{part.zh}不完整、已损坏或属于其他模型。请重新复制或下载。",
        ) from error
