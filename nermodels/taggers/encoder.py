"""A pretrained encoder's vector for each character."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from tokenizers import Tokenizer

from nermodels.taggers.arrays import Arrays, Floats
from nermodels.taggers.onnx_model import OnnxModel
from nermodels.taggers.windows import windows_with_margins

#: Characters encoded at once. With margins, at four tokens each, they fit BERT's 512 positions.
WINDOW = 110


def tokenize(tokenizer: Tokenizer, texts: Sequence[str]) -> Arrays:
    """Padded tokens, their mask, and `holders`: the position of the token for each character.

    Tags stay on characters, so no token can move an offset. A space takes the first token.
    """
    encodings = [tokenizer.encode(text) for text in texts]
    tokens, mask = np.zeros((2, len(texts), max(map(len, encodings))), np.int64)
    holders = np.zeros((len(texts), max(map(len, texts))), np.int64)
    for row, encoding in enumerate(encodings):
        tokens[row, : len(encoding)], mask[row, : len(encoding)] = encoding.ids, 1
        for token, (start, end) in enumerate(encoding.offsets):
            holders[row, start:end] = token
    return {"tokens": tokens, "token_mask": mask, "holders": holders}


class Encoder:
    def __init__(self, tokenizer: Tokenizer, run: Callable[[Arrays], Floats]) -> None:
        self.tokenizer, self.run = tokenizer, run

    def __call__(self, text: str) -> Floats:
        """[character, width].

        Windows run one at a time: 8-bit arithmetic takes its scale from the whole input, so a
        batch would let one sentence change another's result.
        """
        parts = []
        for before, start, end, after in windows_with_margins(text, WINDOW):
            states = self.run(tokenize(self.tokenizer, [text[before:after]]))
            parts.append(states[0, start - before : end - before])
        return np.concatenate(parts, dtype=np.float16)

    def write(self, folder: Path) -> None:
        assert isinstance(self.run, OnnxModel), "only an exported encoder is saved"
        (folder / "tokenizer.json").write_text(self.tokenizer.to_str(), encoding="utf-8")
        (folder / "encoder.onnx").write_bytes(self.run.content)

    @classmethod
    def read(cls, folder: Path) -> Self:
        tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        return cls(tokenizer, OnnxModel((folder / "encoder.onnx").read_bytes()))
