import threading
from contextlib import nullcontext
from datetime import timedelta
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

from annotator.api.fields import PageQuery, page_of
from annotator.api.views import Access, ErrorSerializer, endpoint
from annotator.corpus.entities import term_history
from annotator.corpus.models import Sentence
from annotator.editor import serializers
from annotator.editor.presenting import present
from annotator.labelling import queue
from annotator.labelling.flags import add_comment
from annotator.labelling.models import Annotation, Claim
from annotator.labelling.progress import own_annotations, progress_of
from annotator.labelling.saving import save_annotation
from annotator.labelling.views import AuthorView
from annotator.projects.label_set import LabelSet


class OneAtATimeView(AuthorView):
    """On SQLite, a project's saves and deals go one at a time, from start to end.

    They would wait for the write lock anyway. Threads that ran beside the lock's holder would
    take the GIL from it after each statement, and so keep everyone waiting longer.
    """

    _locks = tuple(threading.Lock() for _ in range(64))

    def dispatch(self, request: HttpRequest, *args: Any, **address: Any) -> HttpResponseBase:
        project_lock = self._locks[address["project_id"] % len(self._locks)]
        with project_lock if connection.vendor == "sqlite" else nullcontext():
            return super().dispatch(request, *args, **address)

    def queue_answer(self, sentences: list[Sentence], wanted: dict[str, Any]) -> dict[str, Any]:
        found = bool(sentences) or not wanted["count"]
        return {
            "sentences": present(self.project, self.author, sentences),
            "empty": None if found else queue.why_empty(self.project, self.author),
            "taken": queue.no_longer_wanted(self.project, self.author, wanted["exclude"]),
            "labels_version": self.project.labels_version,
            "guidelines_version": self.project.guidelines_version,
        }


class Queue(OneAtATimeView):
    @endpoint(
        Access.ANNOTATOR,
        body=serializers.QueueRequestSerializer,
        returns=serializers.QueueSerializer,
    )
    def post(self, data: dict[str, Any]) -> dict[str, Any]:
        """Your next sentences, reserved for 30 minutes from the last time that you ask."""
        return self.queue_answer(queue.deal(self.project, self.author, **data), data)


class OwnAnnotation(OneAtATimeView):
    @endpoint(Access.ANNOTATOR, returns=serializers.TaskSerializer)
    def get(self, sentence_id: int) -> dict[str, Any]:
        """A sentence that you were dealt or have saved, with your own spans."""
        here = {"sentence": OuterRef("pk"), "author": self.author}
        mine = Exists(Annotation.objects.filter(**here)) | Exists(Claim.objects.filter(**here))
        sentence = get_object_or_404(Sentence.objects.of(self.project), mine, pk=sentence_id)
        return present(self.project, self.author, [sentence])[0]

    @extend_schema(
        responses={
            200: serializers.SavedSerializer,
            409: serializers.StaleSaveSerializer,
            "4XX": ErrorSerializer,
        }
    )
    @endpoint(
        Access.ANNOTATOR, body=serializers.SaveSerializer, returns=serializers.SavedSerializer
    )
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
        return {**saved, "next": self.queue_answer(dealt, wanted)} if wanted else saved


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
    @endpoint(Access.ANNOTATOR, body=serializers.CommentSerializer)
    def post(self, sentence_id: int, data: dict[str, Any]) -> None:
        """Comment on a sentence, by default flagging it for a reviewer."""
        self.check_sender(data)
        try:
            add_comment(self.project, self.author, sentence_id, **data)
        except Sentence.DoesNotExist as error:
            raise exceptions.NotFound from error


class TermHistory(AuthorView):
    @endpoint(
        Access.ANNOTATOR,
        query=serializers.TermQuery,
        returns=serializers.TermUseSerializer,
        many=True,
    )
    def get(self, sentence_id: int, query: dict[str, str]) -> list[dict[str, int]]:
        """How a term in this sentence was labelled elsewhere. Empty for an unassisted sentence."""
        sentence = self.sentence(sentence_id)
        if not sentence.assisted or query["term"] not in sentence.text:
            return []
        return term_history(self.project, query["term"], without=sentence.pk)


class OwnWork(AuthorView):
    @endpoint(Access.ANNOTATOR, query=PageQuery, returns=serializers.OwnWorkSerializer, many=True)
    def get(self, query: dict[str, int]) -> list[dict[str, Any]]:
        """The sentences that you have saved, latest first."""
        labels = LabelSet(self.project)
        rows = own_annotations(self.project, self.author).order_by("-id")
        fields = rows.values_list("sentence", "sentence__text", "markup", "created_at")
        return [
            {"id": pk, "text": text, "markup": labels.resolve(markup), "saved_at": saved_at}
            for pk, text, markup, saved_at in page_of(fields, query)
        ]


class Progress(AuthorView):
    @endpoint(
        Access.ANNOTATOR, query=serializers.ProgressQuery, returns=serializers.ProgressSerializer
    )
    def get(self, query: dict[str, Any]) -> dict[str, Any]:
        since = query.get("since") or timezone.now() - timedelta(days=1)
        return progress_of(self.project, self.author, since)
