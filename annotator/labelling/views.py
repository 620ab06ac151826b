"""The base of the endpoints at which a person works on sentences."""

from functools import cached_property
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import exceptions

from annotator.api.errors import say
from annotator.corpus.models import Sentence
from annotator.labelling.authors import author_of
from annotator.labelling.models import Author
from annotator.projects.access import ProjectView


class AuthorView(ProjectView):
    @cached_property
    def author(self) -> Author:
        return author_of(self.project, self.user)

    def sentence(self, sentence_id: int) -> Sentence:
        return get_object_or_404(Sentence.objects.of(self.project), pk=sentence_id)

    def check_sender(self, data: dict[str, Any]) -> None:
        """Work that waited in a shared browser must not go under the next person's login."""
        if data.pop("user", self.user.pk) != self.user.pk:
            raise exceptions.NotAuthenticated(
                say(
                    "This work is another person's. They must sign in.",
                    "这是他人的工作，须由本人登录。",
                )
            )
