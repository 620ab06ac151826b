"""The network that a `NeuralConfig` describes, from characters to a score for each tag."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from nermodels.networks.attention import AdditiveAttention, DotAttention, WordCharacterAttention
from nermodels.networks.dropout import Dropout
from nermodels.networks.recurrent import MaskedLstm
from nermodels.taggers.neural_configs import NeuralConfig
from nermodels.taggers.vocabulary import UNKNOWN

CUE_WIDTH = 64
ENCODED_WIDTH = 160


class Sizes(NamedTuple):
    chars: int
    words: int
    cues: int
    char_width: int
    encoded_width: int
    tags: int


class Network(nn.Module):
    """Its attributes name the weights of saved models. `narrow` projects an encoder's output."""

    def __init__(self, config: NeuralConfig, sizes: Sizes) -> None:
        super().__init__()
        self.dropout = Dropout(config.dropout)
        self.chars = self.cues = self.narrow = self.word_attention = self.lstm = None
        width = 0
        if not config.fine_tunes:
            self.chars = nn.Embedding(sizes.chars, sizes.char_width)
            nn.init.normal_(self.chars.weight, std=0.3)
            width += sizes.char_width
        if config.cues:
            self.cues = nn.Embedding(sizes.cues, CUE_WIDTH, padding_idx=UNKNOWN)
            nn.init.zeros_(self.cues.weight)
            width += CUE_WIDTH
        if config.frozen_layers:
            self.narrow = nn.Linear(sizes.encoded_width, ENCODED_WIDTH)
        if config.encoder:
            width += ENCODED_WIDTH if self.narrow else sizes.encoded_width
        if config.word_attention:
            self.word_attention = WordCharacterAttention(sizes.words, width)
        if config.lstm != "none":
            self.lstm = MaskedLstm(width, config.hidden, both_ways=config.lstm == "both")
            width = self.lstm.width
        kind = {"additive": AdditiveAttention, "dot": DotAttention}.get(config.attention)
        self.attention = kind(width) if kind else None
        self.out = nn.Linear(width, sizes.tags)
        self.transitions = nn.Parameter(torch.zeros(sizes.tags, sizes.tags), config.crf)

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        """Each input is [batch, position, …]; `taggers.network_inputs` makes them."""
        mask, parts = inputs["mask"], []
        if self.chars is not None:
            parts.append(self.chars(inputs["chars"]))
        if self.cues is not None:
            parts.append(self.cues(inputs["cues"]).sum(2))
        if "encoded" in inputs:
            encoded = inputs["encoded"].float()
            parts.append(self.narrow(self.dropout(encoded)) if self.narrow else encoded)
        states = self.dropout(torch.cat(parts, -1))
        if self.word_attention is not None:
            states = self.word_attention(states, mask, inputs["words"], inputs["word_numbers"])
        if self.lstm is not None:
            states = self.dropout(self.lstm(states, mask))
        if self.attention is not None:
            states = self.attention(states, mask)
        scores: Tensor = self.out(states)
        return scores
