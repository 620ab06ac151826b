"""A sentence's place in random order, and its document's split. Both follow from the text."""

from annotator.corpus.models import Split
from nermodels.digests import text_digest
from nermodels.suggestions.held_out import is_held_out


def shuffle_key_of(text: str) -> float:
    """A number from 0 to 1 that looks random. Stored keys used the salt "lot", so keep that."""
    return text_digest("lot", text) % 2**52 / 2**52


def split_of(document_digest: int, held_out: int) -> str:
    """The split of a document that came with none, in a project with `held_out` test sentences."""
    return Split.TEST.value if is_held_out(document_digest, held_out) else Split.TRAIN.value
