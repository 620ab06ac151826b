from typing import NamedTuple


class Concept(NamedTuple):
    """One code of a terminology, with its standard name and its other names."""

    code: str
    name: str
    synonyms: tuple[str, ...] = ()
