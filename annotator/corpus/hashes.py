"""Stable hashes of text, the same on every machine and in every release."""

from collections.abc import Iterable
from hashlib import blake2b

from annotator.corpus.models import Split

HELD_OUT_SHARE = 0.1
FULL_SHARE_UNTIL = 1000
LEAST_SHARE = 0.005


def text_digest(*texts: str) -> int:
    """A signed 64-bit hash of a sentence, or of a document's sentences."""
    digest = blake2b("\x1f".join(texts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def document_digest(texts: Iterable[str]) -> int:
    """Of its text without white space, which files of the same text often differ in."""
    return text_digest("".join("".join(texts).split()))


def lot_of(text: str) -> float:
    return text_digest("lot", text) % 2**52 / 2**52


def split_of(document_digest: int, held_out: int) -> str:
    """Hold out a tenth of documents, and ever fewer once `held_out` sentences suffice."""
    share = HELD_OUT_SHARE * min(1, FULL_SHARE_UNTIL / max(held_out, 1))
    drawn = document_digest % 2**32 / 2**32 < max(share, LEAST_SHARE)
    return Split.TEST.value if drawn else Split.TRAIN.value
