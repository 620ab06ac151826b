"""Tagging a text for a request. The web process loads no model, so it waits for a worker."""

import time

import msgspec

from annotator.accounts.models import User
from annotator.api.errors import Conflict
from annotator.jobs.control import NO_WORKER, live_workers, submit
from annotator.jobs.models import Job
from annotator.learning.models import Version
from annotator.learning.tasks import try_model
from nermodels.messages import UserError
from nermodels.suggestions.proposals import SuggestedSpan

#: Long enough to load RoBERTa from a slow disk.
TIMEOUT_SECONDS = 90


def predict_in_worker(version: Version, text: str, *, by: User) -> list[SuggestedSpan[int]]:
    if not live_workers().filter(queue=try_model.queue).exists():
        raise Conflict(*NO_WORKER)
    job = submit(try_model, version.project_id, by=by, version=version.pk, text=text)
    row, began = Job.objects.filter(pk=job.pk), time.monotonic()
    try:
        while not (ended := row.filter(finished_at__isnull=False).first()):
            waited = time.monotonic() - began
            if waited > TIMEOUT_SECONDS:
                raise Conflict("The worker is busy. Try again soon.", "后台进程正忙，请稍后重试。")
            time.sleep(max(0.01, waited / 20))
    finally:
        row.delete()  # the job's parameters hold the text, which must not be kept
    if ended.state != Job.State.DONE:
        raise UserError(*(ended.error or ("Cancelled.", "已取消。")))
    return msgspec.convert(ended.result, list[SuggestedSpan[int]])
