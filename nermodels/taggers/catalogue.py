"""The models by name, described for people."""

from dataclasses import dataclass

from nermodels.messages import Message
from nermodels.taggers.recipes import RECIPES, ROBERTA, Recipe


@dataclass(frozen=True)
class ModelInfo:
    name: str
    description: Message
    #: The class, as `module:name` under `nermodels.taggers`.
    tagger: str = "neural:NeuralTagger"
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
    ),
    ModelInfo(
        "crf",
        Message(
            "A CRF on characters, words and known terms. Trains in seconds, on little data.",
            "基于字、词和已知术语的条件随机场。数秒即可训练，少量数据也适用。",
        ),
        "crf:CrfTagger",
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
        needs_encoder=True,
    ),
)


def _variant(name: str, recipe: Recipe) -> ModelInfo:
    family = "RoBERTa" if recipe.encoder == ROBERTA else "BERT"
    text = ("open-domain", "通用领域") if "wiki" in name else ("medical", "医学")
    parts = (
        (recipe.encoder, f"All of {family} (best on a GPU)", f"{family} 全量微调（宜用 GPU）"),
        (not recipe.encoder and recipe.vectors != "required", "Characters", "字嵌入"),
        (recipe.vectors == "required", f"Vectors from {text[0]} text", f"{text[1]}文本字向量"),
        (recipe.cues, "words and known terms", "词与已知术语"),
        (recipe.word_attention, "word-character attention", "词-字注意力"),
        (recipe.lstm == "forward", "LSTM", "LSTM"),
        (recipe.lstm == "both", "BiLSTM", "BiLSTM"),
        (recipe.attention != "none", "self-attention", "自注意力"),
        (recipe.crf, "CRF", "CRF"),
        (not recipe.crf, "softmax", "softmax"),
    )  # fmt: skip
    english, chinese = zip(*((en, zh) for present, en, zh in parts if present), strict=True)
    description = Message(" + ".join(english), " + ".join(chinese))
    return ModelInfo(name, description, main=False, needs_encoder=bool(recipe.encoder))


MODELS = {model.name: model for model in _MAIN}
MODELS |= {name: _variant(name, recipe) for name, recipe in RECIPES.items() if name not in MODELS}
