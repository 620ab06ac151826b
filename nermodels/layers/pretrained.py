"""A transformer from a model hub or a folder."""

from pathlib import Path

from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

from nermodels.messages import UserError


class Pretrained(nn.Module):
    def __init__(self, name: str, layers: int | None) -> None:
        super().__init__()
        logging.set_verbosity_error()  # it would list the layers that we leave out on purpose
        logging.disable_progress_bar()
        try:
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            config.num_hidden_layers = min(config.num_hidden_layers, layers or 1_000)
            self.model = AutoModel.from_pretrained(
                name, config=config, dtype="float32", trust_remote_code=False
            )
            tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise _unavailable(name) from error
        self.model.get_input_embeddings().requires_grad_(False)  # large, and mostly never seen
        self.tokenizer: Tokenizer = tokenizer.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.width: int = config.hidden_size

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        """From what `taggers.encoder.tokenize` gives, to [batch, character, width]."""
        hidden = (inputs["token_mask"][:, None, None] - 1) * 1e4
        states: Tensor = self.model(inputs["tokens"], attention_mask=hidden).last_hidden_state
        return states.gather(1, inputs["holders"][..., None].expand(-1, -1, self.width))


def _unavailable(name: str) -> UserError:
    if Path(name).is_dir():
        return UserError(
            f"{name} does not hold an encoder. It needs config.json, the weights and the "
            "tokenizer's files, as on the model's page at Hugging Face.",
            f"{name} 中没有编码器。该文件夹需要包含 config.json、权重文件和分词器文件，"
            "与 Hugging Face 模型页面上的文件一致。",
        )
    return UserError(
        f"The encoder {name} is not a folder and could not be downloaded. Check its name. To use a "
        "mirror, set the environment variable HF_ENDPOINT to the mirror's address and start again. "
        "Or download its files elsewhere, and give their folder as the encoder (--encoder FOLDER).",
        f"编码器 {name} 不是本地文件夹，也无法下载。请检查名称。如需使用镜像，请将环境变量 "
        "HF_ENDPOINT 设为镜像地址后重新启动；也可以在别处下载模型文件，"
        "再把所在文件夹指定为编码器（--encoder 文件夹）。",
    )
