"""A manager's search for a string, whose findings are the preview of its purge.

The string is likely to be a patient's name. It is therefore kept in a short-lived stored file and
never in the database, where deleted rows linger: searching again after a purge leaves no trace.
"""

from dataclasses import asdict
from datetime import timedelta
from typing import Any
from uuid import uuid4

import orjson
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Count, Max

from annotator.api.errors import Conflict
from annotator.corpus.models import Changeset
from annotator.exchange.models import Release, Upload
from annotator.jobs.models import Job
from annotator.projects.models import Project
from annotator.purging.matching import Phrase
from annotator.purging.places.base import Progress, Search, purging_folder
from annotator.purging.places.registry import find_everywhere
from annotator.storage import delete_stored, stored_files

KEPT_FOR = timedelta(hours=1)
#: How many of a place's hits the findings list. All are counted.
LISTED = 200


def search_expired() -> Conflict:
    return Conflict(
        "This search has expired, or a purge has ended it. Search again.",
        "此次查找已过期，或已因清除而失效。请重新查找。",
    )


def store(path: str, value: Any) -> str:
    return default_storage.save(path, ContentFile(orjson.dumps(value, default=list)))


def load(path: str) -> Any:
    try:
        with default_storage.open(path) as file:
            return orjson.loads(file.read())
    except FileNotFoundError:
        raise search_expired() from None


def _store_briefly(project: Project, value: Any) -> str:
    path = f"{purging_folder(project.pk)}searches/{uuid4().hex}"
    delete_stored(path, after=KEPT_FOR)
    return store(path, value)


def store_phrase(project: Project, phrase: Phrase) -> str:
    """Store the string for a search job, and return the path from which the job reads it."""
    return _store_briefly(project, phrase.text)


def search_project(project: Project, path: str, report: Progress) -> dict[str, Any]:
    """Return the job's result: how many hits there are, and where the findings are stored."""
    try:
        phrase, fingerprint = Phrase(load(path)), content_fingerprint(project)
        places = [
            {
                "name": place.name,
                "title": place.title,
                "effect": place.effect,
                "count": len(hits),
                "hits": [
                    {
                        "title": hit.title or (),
                        "excerpt": hit.excerpt and asdict(hit.excerpt),
                        "sentence": hit.sentence,
                    }
                    for hit in hits[:LISTED]
                ],
            }
            for place, hits in find_everywhere(Search(project, phrase, report))
            if hits
        ]
    finally:
        delete_stored(path)
    if not places:
        return {"count": 0}
    findings = {"text": phrase.text, "arrivals": fingerprint, "places": places}
    count = sum(place["count"] for place in places)  # type: ignore[misc]
    return {"count": count, "findings": _store_briefly(project, findings)}


def findings_of(search: Job) -> dict[str, Any]:
    path = (search.result or {}).get("findings")
    return load(path) if path else {"places": []}


def content_fingerprint(project: Project) -> list[dict[str, Any]]:
    """A value that new imports, uploads and releases change, since they outdate the findings."""
    imports = Changeset.objects.filter(state=Changeset.State.APPLIED, kind=Changeset.Kind.IMPORT)
    return [
        rows.filter(project=project).aggregate(Max("pk"), Count("pk"))
        for rows in (imports, Upload.objects.all(), Release.objects.all())
    ]


def delete_searches(project: Project) -> None:
    """Findings quote the text around each hit, which a purge may just have removed."""
    delete_stored(*stored_files(f"{purging_folder(project.pk)}searches/"))
