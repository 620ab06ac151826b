from typing import Any

from django.utils.translation import get_language

from nermodels.messages import Message, UserError


class Conflict(UserError):
    """The request rests on something that has changed since. `facts` join the answer."""

    def __init__(self, en: str, zh: str, **facts: Any) -> None:
        super().__init__(en, zh)
        self.facts = facts


def say(en: str, zh: str) -> str:
    """Choose the language of the request that is being answered."""
    return Message(en, zh).in_language(get_language())
