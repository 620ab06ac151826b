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
from annotator.curation.purging.matching import Phrase
from annotator.curation.purging.places import find_everywhere
from annotator.curation.purging.search import Progress, Search, folder_of
from annotator.exchange.models import Release, Upload
from annotator.jobs.models import Job
from annotator.projects.models import Project
from annotator.storage import delete_stored, stored_files

KEPT_FOR = timedelta(hours=1)
#: How many of a place's hits the findings list. All are counted.
LISTED = 200


def ended() -> Conflict:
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
        raise ended() from None


def _store_briefly(project: Project, value: Any) -> str:
    path = f"{folder_of(project.pk)}searches/{uuid4().hex}"
    delete_stored(path, after=KEPT_FOR)
    return store(path, value)


def keep_phrase(project: Project, phrase: Phrase) -> str:
    """Return the path from which a worker can read it."""
    return _store_briefly(project, phrase.text)


def search_project(project: Project, path: str, report: Progress) -> dict[str, Any]:
    """Return the job's result: how many hits there are, and where the findings are stored."""
    try:
        phrase, arrivals = Phrase(load(path)), latest_arrivals(project)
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
    findings = {"text": phrase.text, "arrivals": arrivals, "places": places}
    count = sum(place["count"] for place in places)  # type: ignore[misc]
    return {"count": count, "findings": _store_briefly(project, findings)}


def findings_of(search: Job) -> dict[str, Any]:
    path = (search.result or {}).get("findings")
    return load(path) if path else {"places": []}


def latest_arrivals(project: Project) -> list[dict[str, Any]]:
    """It changes when there are new documents, uploads or releases, which a purge may delete."""
    imports = Changeset.objects.filter(state=Changeset.State.APPLIED, kind=Changeset.Kind.IMPORT)
    return [
        rows.filter(project=project).aggregate(Max("pk"), Count("pk"))
        for rows in (imports, Upload.objects.all(), Release.objects.all())
    ]


def forget_searches(project: Project) -> None:
    """Findings quote the text around each hit, which a purge may just have removed."""
    delete_stored(*stored_files(f"{folder_of(project.pk)}searches/"))
