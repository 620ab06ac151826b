"""The architecture and hyperparameters of each neural model, by name."""

from dataclasses import dataclass, replace
from typing import Literal

from nermodels.tags import Scheme

ROBERTA = "hfl/chinese-roberta-wwm-ext"
BERT = "google-bert/bert-base-chinese"


@dataclass(frozen=True)
class NeuralConfig:
    """The defaults are the papers' plain form: characters in, BIO tags out, by Viterbi.

    A saved model stores these fields by name, under `"recipe"` in its manifest.
    """

    # What the network reads
    encoder: str | None = None
    #: Keep only this many of the encoder's layers, and do not train them. None trains them all.
    frozen_layers: int | None = None
    #: Whether its character embeddings start from word2vec vectors.
    vectors: Literal["none", "optional", "required"] = "none"
    #: Whether it also reads sparse features: bigrams, words, the lexicon and the term list.
    cues: bool = False

    # Its parts, in order
    word_attention: bool = False
    lstm: Literal["none", "forward", "both"] = "none"
    #: The width of the LSTM in each direction.
    hidden: int = 128
    attention: Literal["none", "additive", "dot"] = "none"
    crf: bool = False
    scheme: Scheme = "bio"
    #: Decode the likeliest tag sequence, rather than the likeliest spans.
    viterbi: bool = True

    # Its training
    epochs: int = 10
    #: The peak learning rate.
    rate: float = 8e-3
    dropout: float = 0.3
    batch_characters: int = 1200

    @property
    def fine_tunes(self) -> bool:
        return self.encoder is not None and self.frozen_layers is None


_BILSTM = NeuralConfig(
    vectors="optional",
    cues=True,
    lstm="both",
    hidden=96,
    crf=True,
    scheme="bioes",
    viterbi=False,
    epochs=7,
    rate=5e-3,
    dropout=0.4,
)
_MAIN = {
    "bilstm-crf": _BILSTM,
    "bilstm-att-crf": replace(_BILSTM, attention="dot"),
    "roberta-c": replace(
        _BILSTM,
        encoder=ROBERTA,
        frozen_layers=6,
        hidden=128,
        word_attention=True,
        epochs=6,
        rate=4e-3,
        dropout=0.3,
    ),
}

_PLAIN_BILSTM = NeuralConfig(lstm="both", crf=True)
_HEADS = {
    "softmax": NeuralConfig(),
    "lstm": NeuralConfig(lstm="forward"),
    "bilstm": NeuralConfig(lstm="both"),
    "crf": NeuralConfig(crf=True),
    "bilstm-crf": _PLAIN_BILSTM,
}
_PAPERS = {
    "paper-bilstm-crf": _PLAIN_BILSTM,
    "paper-bilstm-att-crf": replace(_PLAIN_BILSTM, attention="additive"),
    "lstm-wiki": replace(_PLAIN_BILSTM, vectors="required"),
    "lstm-med": replace(_PLAIN_BILSTM, vectors="required"),
    "lstm-att-med": replace(_PLAIN_BILSTM, vectors="required", attention="additive"),
    **{
        f"{family}-{name}": replace(head, encoder=encoder, epochs=4, rate=1e-3, dropout=0.1)
        for family, encoder in (("bert", BERT), ("roberta", ROBERTA))
        for name, head in _HEADS.items()
    },
}

NEURAL_CONFIGS = {
    **_MAIN,
    **_PAPERS,
    **{
        f"{name}-c": replace(config, word_attention=True)
        for name, config in (_MAIN | _PAPERS).items()
        if not config.word_attention
    },
}
