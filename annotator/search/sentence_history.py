"""What a sentence's page shows: every annotation, decision, bulk fix and comment on it."""

from typing import Any

from annotator.corpus.models import Changeset, Sentence, hidden_changesets
from annotator.corpus.reading import surroundings
from annotator.labelling.edits import Edit, FactEdit
from annotator.labelling.models import Annotation, Comment, Decision
from annotator.projects.label_set import LabelSet
from annotator.projects.models import Project
from annotator.search.changes import Choice, changes_in, choices_in
from nermodels.markup import Markup
from nermodels.spans import Span


def history_of(project: Project, sentence: Sentence) -> dict[str, Any]:
    """Events keep their spans as they were drawn, so they may name retired labels."""
    labels = LabelSet(project)
    events = [*_annotations(project, sentence), *_decisions(sentence), *_comments(sentence)]
    events.sort(key=lambda event: event["created_at"])
    _add_changes(events, labels)
    document = sentence.document
    return {
        "id": sentence.pk,
        "text": sentence.text,
        "state": sentence.state,
        "markup": labels.resolve(sentence.markup or Markup()),
        "source": document.source,
        "role": sentence.role,
        "split": sentence.split,
        "is_check": sentence.is_check,
        "document": {
            "id": document.pk,
            "name": document.name,
            "meta": document.meta or {},
            "sentences": document.sentences.count(),
        },
        "surroundings": surroundings([sentence])[sentence.pk],
        "events": events,
        "retired_labels": labels.retired,
    }


def _add_changes(events: list[dict[str, Any]], labels: LabelSet) -> None:
    """Tell each event's edits, against the values and categories that its author started from."""
    earlier: list[tuple[dict[str, Any], set[Choice]]] = []
    for event in (each for each in events if "edits" in each):
        standing = [
            choices
            for other, choices in earlier
            if not (other.get("undone_at") and other["undone_at"] <= event["created_at"])
            and event.get("revises") in (None, other.get("annotator"))
        ]
        before = standing[-1] if standing else set()
        if event["edits"] is not None:
            event["changes"] = list(changes_in(event["edits"], before, labels))
        after = choices_in(event["markup"].facts(), labels)
        if event["kind"] == "fix":
            facts = [edit for edit in event["edits"] or () if isinstance(edit, FactEdit)]
            after |= before - choices_in((edit.fact for edit in facts), labels)
            after |= choices_in((edit.fact for edit in facts if edit.adds), labels)
        earlier.append((event, after))


def _annotations(project: Project, sentence: Sentence) -> list[dict[str, Any]]:
    rows = sentence.annotations.exclude(changeset__in=hidden_changesets(project))
    return [
        {
            **_event("import" if row.changeset_id else "check" if row.is_check else "save", row),
            "markup": row.markup,
            "edits": row.edits,
            "annotator": row.author_id,
            "revises": None if row.is_completion else row.author_id,
            "standing": "current" if row.is_current else "replaced",
            "in_pass": row.in_pass is not None,
            "suggested": row.suggested,
            "seconds": row.seconds,
            "round": row.round,
            "guidelines_version": row.guidelines_version,
        }
        for row in rows.select_related("author").order_by("id")
        # An imported repeat is listed only once it has taken the original's place.
        if row.is_current or not (row.repeats and row.changeset_id)
    ]


def _decisions(sentence: Sentence) -> list[dict[str, Any]]:
    events, standing = [], "current"
    for row in sentence.decisions.select_related("author", "changeset").order_by("-id"):
        state = row.changeset.state if row.changeset else Changeset.State.APPLIED
        if state not in (Changeset.State.APPLIED, Changeset.State.UNDONE):
            continue
        undone = row.undone_at
        if row.changeset and state == Changeset.State.UNDONE:
            undone = undone or row.changeset.changed_at
        extents = [edit for edit in row.edits or () if isinstance(edit, Edit)]
        events.append(
            {
                **_event("fix" if row.changeset else "decision", row),
                "markup": _drawn(extents) if row.markup is None else row.markup,
                "edits": row.edits,
                "undone_at": undone,
                "removed": [edit for edit in extents if edit.label is None],
                "standing": "undone" if undone else standing,
                "comment": row.comment,
            }
        )
        if not undone and row.markup is not None:  # a bulk fix replaces no earlier decision
            standing = "replaced"
    return events[::-1]


def _drawn(edits: list[Edit]) -> Markup[int]:
    return Markup([Span(e.start, e.end, e.label) for e in edits if e.label is not None])


def _comments(sentence: Sentence) -> list[dict[str, Any]]:
    return [
        {
            **_event("flag" if row.is_flag or row.answered_at else "comment", row),
            "comment": row.text,
            "reply": row.reply,
            "answered_by": row.answered_by.name if row.answered_by else None,
            "answered_at": row.answered_at,
        }
        for row in sentence.comments.select_related("author", "answered_by").order_by("id")
    ]


def _event(kind: str, row: Annotation | Decision | Comment) -> dict[str, Any]:
    return {"kind": kind, "author": row.author.name, "created_at": row.created_at}
