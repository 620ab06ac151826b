"""Which documents are held out, and when they are dealt.

Held-out sentences are labelled without suggestions. They score models and teach nothing.
"""

HELD_OUT_SHARE = 0.1
#: Past this many held-out sentences the share falls, to no less than `MIN_SHARE`.
FULL_SHARE_UNTIL = 1000
MIN_SHARE = 0.005


def is_held_out(digest: int, held_out_so_far: int) -> bool:
    """By a `document_digest`, so that the same text falls on the same side in every import."""
    share = HELD_OUT_SHARE * min(1, FULL_SHARE_UNTIL / max(held_out_so_far, 1))
    return digest % 2**32 / 2**32 < max(share, MIN_SHARE)


def is_held_out_turn(turn: int) -> bool:
    """Whether a person's sentence number `turn`, counting from 1, should be a held-out one."""
    return turn % round(1 / HELD_OUT_SHARE) == 0
