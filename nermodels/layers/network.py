"""The network that a recipe describes, from characters to a score for each tag."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from nermodels.layers.attention import AdditiveAttention, DotAttention, WordCharacterAttention
from nermodels.layers.dropout import Dropout
from nermodels.layers.recurrent import Recurrent
from nermodels.taggers.recipes import Recipe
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
    def __init__(self, recipe: Recipe, sizes: Sizes) -> None:
        super().__init__()
        self.dropout = Dropout(recipe.dropout)
        self.chars = self.cues = self.narrow = self.word_attention = self.lstm = None
        width = 0
        if not recipe.fine_tunes:
            self.chars = nn.Embedding(sizes.chars, sizes.char_width)
            nn.init.normal_(self.chars.weight, std=0.3)
            width += sizes.char_width
        if recipe.cues:
            self.cues = nn.Embedding(sizes.cues, CUE_WIDTH, padding_idx=UNKNOWN)
            nn.init.zeros_(self.cues.weight)
            width += CUE_WIDTH
        if recipe.frozen_layers:
            self.narrow = nn.Linear(sizes.encoded_width, ENCODED_WIDTH)
        if recipe.encoder:
            width += ENCODED_WIDTH if self.narrow else sizes.encoded_width
        if recipe.word_attention:
            self.word_attention = WordCharacterAttention(sizes.words, width)
        if recipe.lstm != "none":
            self.lstm = Recurrent(width, recipe.hidden, both_ways=recipe.lstm == "both")
            width = self.lstm.width
        kind = {"additive": AdditiveAttention, "dot": DotAttention}.get(recipe.attention)
        self.attention = kind(width) if kind else None
        self.out = nn.Linear(width, sizes.tags)
        self.transitions = nn.Parameter(torch.zeros(sizes.tags, sizes.tags), recipe.crf)

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        """Each input is [batch, position, …]; `taggers.inputs` makes them."""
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
