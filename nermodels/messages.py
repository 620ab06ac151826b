"""Words for people, in both of the product's languages."""

from typing import NamedTuple


class Message(NamedTuple):
    en: str
    zh: str

    def in_language(self, language: str | None) -> str:
        return self.zh if language and language.startswith("zh") else self.en


class UserError(Exception):
    """Something that the user can put right. It is shown as a message, never as a traceback."""

    def __init__(self, en: str, zh: str) -> None:
        super().__init__(en, zh)
        self.message = Message(en, zh)

    def with_advice(self, en: str, zh: str) -> UserError:
        return UserError(f"{self.message.en} {en}", self.message.zh + zh)

    def __str__(self) -> str:
        return self.message.en
