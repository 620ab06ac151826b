from annotator.jobs.registry import periodic
from annotator.storage import delete_due


@periodic(seconds=60)
def retry_deletions() -> None:
    delete_due()
