"""Removing a document, and all work on it, for good."""

from django.db import transaction

from annotator.accounts.audit import audit
from annotator.accounts.models import User
from annotator.bulk import batched
from annotator.corpus.clock import tick
from annotator.corpus.models import Document, Sentence
from annotator.corpus.signals import document_purged
from annotator.labelling.models import Annotation, Decision
from annotator.projects.models import Project


def purge_document(project: Project, document_id: int, *, by: User | None) -> int:
    """Purge a document and its duplicates, in undone imports too. Count the sentences."""
    digest = Document.objects.filter(project=project, pk=document_id).values("digest")
    documents = Document.objects.filter(project=project, digest__in=digest)
    document_ids = list(documents.values_list("pk", flat=True))
    if not document_ids:  # an earlier attempt got this far
        return 0
    sentences = Sentence.objects.filter(document__in=documents)
    texts = dict(sentences.order_by("pk").values_list("pk", "text"))
    changesets = set(documents.values_list("changeset", flat=True))
    for model in (Annotation, Decision):
        work = model.objects.filter(sentence__in=sentences, changeset__isnull=False)
        changesets.update(work.values_list("changeset", flat=True))
    for changeset_id in sorted(changesets):
        document_purged.send(
            Document,
            project=project,
            texts=list(dict.fromkeys(texts.values())),
            sentence_ids=list(texts),
            changeset_id=changeset_id,
        )
    with transaction.atomic():
        tick(project, bulk=True)
        for batch in batched(document_ids):
            Document.objects.filter(pk__in=batch).delete()
        audit(
            by,
            project.pk,
            "purge",
            f"Purged document #{document_id} (sentences: {len(texts)})",
            f"彻底清除了文档 #{document_id}（{len(texts)} 句）",
        )
    return len(texts)
