"""The models by name: how each is described to people, and where its code is.

That code is named and not imported, so that only the model in use loads its libraries.
"""

from dataclasses import dataclass

from nermodels.messages import Message, UserError
from nermodels.taggers.neural_configs import NEURAL_CONFIGS, ROBERTA, NeuralConfig


@dataclass(frozen=True)
class ModelInfo:
    name: str
    description: Message
    #: Its class, as `module:name` under `nermodels.taggers`.
    tagger: str = "neural:NeuralTagger"
    #: The function that trains it, as `module:name` under `nermodels.training`.
    trainer: str = "neural:fit_neural"
    #: False for the papers' variants, which a picker should list apart.
    main: bool = True
    #: True if it starts from a pretrained encoder, which must be downloaded or given as a folder.
    needs_encoder: bool = False


_MAIN = (
    ModelInfo(
        "lexicon",
        Message(
            "Finds terms that were labelled before. Instant, but finds nothing new.",
            "匹配已标注过的词语。即时可用，但无法发现新词。",
        ),
        "lexicon:LexiconTagger",
        "lexicon:fit_lexicon",
    ),
    ModelInfo(
        "crf",
        Message(
            "A CRF on characters, words and known terms. Trains in seconds, on little data.",
            "基于字、词和已知术语的条件随机场。数秒即可训练，少量数据也适用。",
        ),
        "crf:CrfTagger",
        "crf:fit_crf",
    ),
    ModelInfo(
        "bilstm-crf",
        Message(
            "A small neural network, without attention. Trains in a minute or two.",
            "不带注意力的小型神经网络。一两分钟即可训练完成。",
        ),
    ),
    ModelInfo(
        "bilstm-att-crf",
        Message(
            "A small neural network with attention. Trains in a minute or two on any laptop.",
            "带注意力的小型神经网络。普通笔记本一两分钟即可训练完成。",
        ),
    ),
    ModelInfo(
        "roberta-c",
        Message(
            "A pretrained encoder with word-character attention. Slower, and better on some text; "
            "needs a 400 MB download, but no GPU.",
            "预训练编码器加词-字注意力。较慢，在部分语料上更准确；需下载约 400 MB，无需 GPU。",
        ),
        needs_encoder=True,
    ),
    ModelInfo(
        "ensemble",
        Message(
            "crf, bilstm-att-crf and roberta-c together. The slowest.",
            "crf、bilstm-att-crf 和 roberta-c 三者集成。速度最慢。",
        ),
        "ensemble:EnsembleTagger",
        "ensemble:fit_ensemble",
        needs_encoder=True,
    ),
)


def _variant(name: str, config: NeuralConfig) -> ModelInfo:
    family = "RoBERTa" if config.encoder == ROBERTA else "BERT"
    text = ("open-domain", "通用领域") if "wiki" in name else ("medical", "医学")
    parts = (
        (config.encoder, f"All of {family} (best on a GPU)", f"{family} 全量微调（宜用 GPU）"),
        (not config.encoder and config.vectors != "required", "Characters", "字嵌入"),
        (config.vectors == "required", f"Vectors from {text[0]} text", f"{text[1]}文本字向量"),
        (config.cues, "words and known terms", "词与已知术语"),
        (config.word_attention, "word-character attention", "词-字注意力"),
        (config.lstm == "forward", "LSTM", "LSTM"),
        (config.lstm == "both", "BiLSTM", "BiLSTM"),
        (config.attention != "none", "self-attention", "自注意力"),
        (config.crf, "CRF", "CRF"),
        (not config.crf, "softmax", "softmax"),
    )  # fmt: skip
    english, chinese = zip(*((en, zh) for present, en, zh in parts if present), strict=True)
    description = Message(" + ".join(english), " + ".join(chinese))
    return ModelInfo(name, description, main=False, needs_encoder=bool(config.encoder))


MODELS = {model.name: model for model in _MAIN}
MODELS |= {
    name: _variant(name, config) for name, config in NEURAL_CONFIGS.items() if name not in MODELS
}


def model_info(name: str) -> ModelInfo:
    if name not in MODELS:
        names = ", ".join(MODELS)
        raise UserError(
            f"There is no model called {name!r}. The models are: {names}.",
            f"没有名为 {name!r} 的模型。可用的模型：{names}。",
        )
    return MODELS[name]
