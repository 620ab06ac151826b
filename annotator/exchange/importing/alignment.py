"""Carrying a file's work over to a copy of its text that has other sentences or white space."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from annotator.exchange.importing.documents import (
    ImportDocument,
    ImportSentence,
    without_white_space,
)
from nermodels.markup import Markup
from nermodels.quality.items import extent_mover
from nermodels.spans import Extent
from nermodels.suggestions.proposals import Candidate


def align(document: ImportDocument, known: ImportDocument) -> list[ImportSentence] | None:
    """The document's work, as one sentence for each of `known`'s.

    None unless each of the document's sentences is a run of `known`'s, and its work can be divided.
    """
    aligned = []
    targets = iter(known.sentences)
    for sentence in document.sentences:
        pieces, missing = [], len(without_white_space(sentence.text))
        while missing > 0 and (target := next(targets, None)):
            pieces.append(
                ImportSentence(
                    target.text, unknown_labels=sentence.unknown_labels, meta=sentence.meta
                )
            )
            missing -= len(without_white_space(target.text))
        if missing:
            return None
        if len(pieces) == 1 and pieces[0].text == sentence.text:
            pieces[0].annotations = sentence.annotations
            pieces[0].suggestions = sentence.suggestions
        elif not _divide_work(sentence, pieces):
            return None
        aligned += pieces
    return aligned


def _divide_work(sentence: ImportSentence, pieces: list[ImportSentence]) -> bool:
    """Give each piece its share of the sentence's work.

    False if a span or a relation crosses two pieces, or several pieces would share its categories.
    """
    move = extent_mover(sentence.text, "".join(piece.text for piece in pieces))
    bounds = list(accumulate((len(piece.text) for piece in pieces), initial=0))
    for author, markup in sentence.annotations.items():
        whole = markup.moved(move)
        if (spans := _by_piece(whole.spans, bounds)) is None:
            return False
        shares = [whole.with_spans(share) for share in spans]
        if markup.layers() and sum(len(share.facts()) for share in shares) != len(markup.facts()):
            return False
        for piece, share, offset in zip(pieces, shares, bounds, strict=False):
            piece.annotations[author] = _shifted(share, -offset)
    moved = (
        Candidate(*extent, each.label, each.confidence)
        for each in sentence.suggestions
        if (extent := move(each.start, each.end))
    )
    if (suggestions := _by_piece(moved, bounds)) is None:
        return False
    for piece, candidates, offset in zip(pieces, suggestions, bounds, strict=False):
        piece.suggestions = [
            Candidate(c.start - offset, c.end - offset, c.label, c.confidence) for c in candidates
        ]
    return True


def _by_piece[E: Extent](extents: Iterable[E], bounds: Sequence[int]) -> list[list[E]] | None:
    """Group extents by the two bounds that they lie between. None if one crosses a bound."""
    groups: list[list[E]] = [[] for _ in bounds[1:]]
    for extent in extents:
        following = bisect_right(bounds, extent.start)
        if extent.end > bounds[following]:
            return None
        groups[following - 1].append(extent)
    return groups


def _shifted(markup: Markup, by: int) -> Markup:
    return markup.moved(lambda start, end: (start + by, end + by))
