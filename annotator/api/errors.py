from typing import Any

from django.utils.translation import get_language

from nermodels.messages import Message, UserError


class Conflict(UserError):
    """A 409: the request relies on something that has changed. `facts` are added to its JSON."""

    def __init__(self, en: str, zh: str, **facts: Any) -> None:
        super().__init__(en, zh)
        self.facts = facts


def say(en: str, zh: str) -> str:
    """Choose the language of the request that is being answered."""
    return Message(en, zh).in_language(get_language())
