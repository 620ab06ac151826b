"""Attention within a sentence. States are [batch, position, width]; masks [batch, position]."""

import torch
from torch import Tensor, nn

HEADS = 4
HEAD_WIDTH = 16
_INNER = HEADS * HEAD_WIDTH
_MASKED = -1e4  # finite, so that a row of padding gives no NaN


class MultiHead(nn.Module):
    """Scaled dot-product attention whose result is added to the states, and starts at zero."""

    def __init__(self, query_width: int, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(query_width, _INNER)
        self.key_value = nn.Linear(width, 2 * _INNER)
        self.out = nn.Linear(_INNER, width, bias=False)
        nn.init.zeros_(self.out.weight)

    def forward(self, queries: Tensor, states: Tensor, visible: Tensor) -> Tensor:
        """`visible` is [batch, position or 1, position]."""
        # The weights are split into key and value, and not the output: export does that only once.
        halves = zip(*(each.split(_INNER) for each in self.key_value.parameters()), strict=True)
        query, key, value = (
            part.reshape(part.shape[0], -1, HEADS, HEAD_WIDTH).transpose(1, 2)
            for part in (self.query(queries), *(nn.functional.linear(states, *h) for h in halves))
        )
        bias = (~visible[:, None]).to(query.dtype) * _MASKED
        found = nn.functional.scaled_dot_product_attention(query, key, value, bias)
        added: Tensor = self.out(found.transpose(1, 2).flatten(2))
        return states + added


class DotAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attend = MultiHead(width, width)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        attended: Tensor = self.attend(states, states, mask[:, None])
        return attended


class AdditiveAttention(nn.Module):
    """Formulas 7 to 10 of Han et al. (2021)."""

    def __init__(self, width: int, inner: int = 16) -> None:
        super().__init__()
        self.target = nn.Linear(width, inner)
        self.source = nn.Linear(width, inner, bias=False)
        self.score = nn.Linear(inner, 1)
        self.out = nn.Linear(2 * width, width, bias=False)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        pairs = self.target(states)[:, :, None] + self.source(states)[:, None]
        scores = self.score(pairs.tanh())[..., 0].sigmoid()
        weights = scores.masked_fill(~mask[:, None], _MASKED).softmax(-1)
        return torch.tanh(self.out(torch.cat([weights @ states, states], -1)))


class WordCharacterAttention(nn.Module):
    """TCMNER's module: a word is the query, and its characters are the keys and values.

    The query is the word's embedding beside the mean of its characters, which is all that an
    unseen word has. Each character keeps its own vector, so that B can differ from I.
    """

    def __init__(self, words: int, width: int, word_width: int = 32) -> None:
        super().__init__()
        self.words = nn.Embedding(words, word_width)
        nn.init.normal_(self.words.weight, std=0.1)
        self.attend = MultiHead(word_width + width, width)

    def forward(self, states: Tensor, mask: Tensor, words: Tensor, word_numbers: Tensor) -> Tensor:
        same_word = (word_numbers[:, :, None] == word_numbers[:, None]) & mask[:, None]
        members = same_word.to(states.dtype)
        mean = members @ states / members.sum(-1, keepdim=True).clamp(min=1)
        attended: Tensor = self.attend(torch.cat([self.words(words), mean], -1), states, same_word)
        return attended
