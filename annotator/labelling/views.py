import threading
from contextlib import nullcontext
from datetime import timedelta
from functools import cached_property
from typing import Any
from uuid import uuid4

from django.db import connection, transaction
from django.db.models import Exists, OuterRef
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions

from annotator.api.errors import say
from annotator.api.fields import PageQuery, page_of
from annotator.api.views import Access, ErrorSerializer, endpoint
from annotator.corpus.entities import term_history
from annotator.corpus.models import Sentence
from annotator.labelling import queue
from annotator.labelling import serializers as shapes
from annotator.labelling.authors import author_of
from annotator.labelling.flags import add_comment
from annotator.labelling.models import Annotation, Author, Claim
from annotator.labelling.presenting import present
from annotator.labelling.progress import own_annotations, progress_of
from annotator.labelling.saving import save_annotation
from annotator.projects.access import ProjectView
from annotator.projects.label_set import LabelSet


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


class TurnTakingView(AuthorView):
    """On SQLite, a project's saves and deals go one at a time, from start to end.

    They would wait for the write lock anyway. Threads that ran beside the one holding it would
    take the interpreter from it after each statement, and so keep everyone waiting longer.
    """

    _turns = tuple(threading.Lock() for _ in range(64))

    def dispatch(self, request: HttpRequest, *args: Any, **address: Any) -> HttpResponseBase:
        turn = self._turns[address["project_id"] % len(self._turns)]
        with turn if connection.vendor == "sqlite" else nullcontext():
            return super().dispatch(request, *args, **address)

    def describe(self, sentences: list[Sentence], wanted: dict[str, Any]) -> dict[str, Any]:
        found = bool(sentences) or not wanted["count"]
        return {
            "sentences": present(self.project, self.author, sentences),
            "empty": None if found else queue.why_empty(self.project, self.author),
            "taken": queue.taken(self.project, self.author, wanted["exclude"]),
            "labels_version": self.project.labels_version,
            "guidelines_version": self.project.guidelines_version,
        }


class Queue(TurnTakingView):
    @endpoint(Access.ANNOTATOR, body=shapes.QueueRequestSerializer, returns=shapes.QueueSerializer)
    def post(self, data: dict[str, Any]) -> dict[str, Any]:
        """Your next sentences, reserved for 30 minutes from the last time that you ask."""
        return self.describe(queue.deal(self.project, self.author, **data), data)


class OwnAnnotation(TurnTakingView):
    @endpoint(Access.ANNOTATOR, returns=shapes.TaskSerializer)
    def get(self, sentence_id: int) -> dict[str, Any]:
        """A sentence that you were dealt or have saved, with your own spans."""
        here = {"sentence": OuterRef("pk"), "author": self.author}
        mine = Exists(Annotation.objects.filter(**here)) | Exists(Claim.objects.filter(**here))
        sentence = get_object_or_404(Sentence.objects.of(self.project), mine, pk=sentence_id)
        return present(self.project, self.author, [sentence])[0]

    @extend_schema(
        responses={
            200: shapes.SavedSerializer,
            409: shapes.StaleSaveSerializer,
            "4XX": ErrorSerializer,
        }
    )
    @endpoint(Access.ANNOTATOR, body=shapes.SaveSerializer, returns=shapes.SavedSerializer)
    def put(self, sentence_id: int, data: dict[str, Any]) -> dict[str, Any]:
        """Save your spans for a sentence. Earlier revisions are kept."""
        self.check_sender(data)
        saved, wanted = {"save_id": data.setdefault("save_id", uuid4())}, data.pop("next", None)
        project, author = self.project, self.author
        try:
            with transaction.atomic():  # one wait for the project's lock, and one for the disk
                save_annotation(project, author, sentence_id, **data)
                dealt = queue.deal(project, author, **wanted) if wanted else []
        except Sentence.DoesNotExist as error:
            raise exceptions.NotFound from error
        return {**saved, "next": self.describe(dealt, wanted)} if wanted else saved


class Skip(AuthorView):
    @endpoint(Access.ANNOTATOR)
    def post(self, sentence_id: int) -> None:
        """Leave a sentence that you were dealt to the others, or put off one that is yours."""
        queue.skip(self.project, self.author, self.sentence(sentence_id).pk)


class Skipped(AuthorView):
    @endpoint(Access.ANNOTATOR)
    def delete(self) -> None:
        """Let the sentences that you skipped be dealt to you again."""
        queue.unskip(self.project, self.author)


class Comments(AuthorView):
    @endpoint(Access.ANNOTATOR, body=shapes.CommentSerializer)
    def post(self, sentence_id: int, data: dict[str, Any]) -> None:
        """Comment on a sentence, by default flagging it for a reviewer."""
        self.check_sender(data)
        try:
            add_comment(self.project, self.author, sentence_id, **data)
        except Sentence.DoesNotExist as error:
            raise exceptions.NotFound from error


class TermHistory(AuthorView):
    @endpoint(Access.ANNOTATOR, query=shapes.TermQuery, returns=shapes.TermUseSerializer, many=True)
    def get(self, sentence_id: int, query: dict[str, str]) -> list[dict[str, int]]:
        """How a term in this sentence was labelled elsewhere. Empty for an unassisted sentence."""
        sentence = self.sentence(sentence_id)
        if not sentence.assisted or query["term"] not in sentence.text:
            return []
        return term_history(self.project, query["term"], without=sentence.pk)


class OwnWork(AuthorView):
    @endpoint(Access.ANNOTATOR, query=PageQuery, returns=shapes.OwnWorkSerializer, many=True)
    def get(self, query: dict[str, int]) -> list[dict[str, Any]]:
        """The sentences that you have saved, latest first."""
        labels = LabelSet(self.project)
        rows = own_annotations(self.project, self.author).order_by("-id")
        fields = rows.values_list("sentence", "sentence__text", "spans", "created_at")
        return [
            {"id": pk, "text": text, "spans": labels.resolve(spans), "saved_at": saved_at}
            for pk, text, spans, saved_at in page_of(fields, query)
        ]


class Progress(AuthorView):
    @endpoint(Access.ANNOTATOR, query=shapes.ProgressQuery, returns=shapes.ProgressSerializer)
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        since = query.get("since") or timezone.now() - timedelta(days=1)
        return progress_of(self.project, self.author, since)
