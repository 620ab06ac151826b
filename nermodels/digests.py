"""Stable hashes of text, the same on every machine and in every release."""

from collections.abc import Iterable
from hashlib import blake2b


def text_digest(*texts: str) -> int:
    """A signed 64-bit hash of a sentence, or of a document's sentences."""
    digest = blake2b("\x1f".join(texts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def document_digest(texts: Iterable[str]) -> int:
    """Of its text without white space, which files of the same text often differ in."""
    return text_digest("".join("".join(texts).split()))
