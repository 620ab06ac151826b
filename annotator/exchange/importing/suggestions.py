"""A sentence has the suggestions of the last live import that gave it any."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from annotator.bulk import as_json, batched, insert_rows
from annotator.corpus.clock import tick
from annotator.corpus.models import Changeset, Sentence
from annotator.exchange.importing.drafts import Spans
from annotator.exchange.models import ReplacedSuggestions, Upload


def store_suggestions(upload: Upload, suggestions: Iterable[tuple[int, Spans]]) -> None:
    """Keep an import's suggestions for sentences that others brought, until it is applied."""
    ReplacedSuggestions.objects.filter(upload=upload).delete()  # an earlier attempt's
    for given in batched(suggestions):
        rows = Sentence.objects.filter(pk__in=[pk for pk, _ in given])
        before = dict(rows.values_list("pk", "suggestions"))
        insert_rows(
            ReplacedSuggestions,
            "upload_id sentence_id before after",
            ((upload.pk, pk, as_json(before[pk]), as_json(s)) for pk, s in given if pk in before),
        )


def show_suggestions(upload: Upload) -> None:
    """Bring up to date the sentences that an upload has suggestions for. It is safe to repeat."""
    rows = ReplacedSuggestions.objects.filter(sentence=OuterRef("pk"))
    live = rows.filter(upload__changeset__state=Changeset.State.APPLIED)
    latest = Subquery(live.order_by("-upload__changeset").values("after")[:1])
    original = Subquery(rows.order_by("pk").values("before")[:1])
    given = ReplacedSuggestions.objects.filter(upload=upload).values_list("sentence", flat=True)
    for batch in batched(list(given)):
        with transaction.atomic():
            tick(upload.project, bulk=True)
            Sentence.objects.filter(pk__in=batch).update(suggestions=Coalesce(latest, original))


def take_back_suggestions(undone: Upload) -> None:
    """Those that came with its own sentences go too, since some of these sentences may stay."""
    own = Sentence.objects.filter(changeset=undone.changeset_id or 0)
    on_own = ReplacedSuggestions.objects.filter(sentence__in=own)
    on_own.update(before=None)
    replaced = on_own.filter(upload__changeset__state=Changeset.State.APPLIED).values("sentence")
    own.filter(suggestions__isnull=False).exclude(pk__in=replaced).update(suggestions=None)
    show_suggestions(undone)
