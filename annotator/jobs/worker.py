"""A worker's two Celery tasks: run a job, and run a periodic task."""

from django.db import close_old_connections

from annotator.jobs import running
from annotator.jobs.celery import JOB_TASK, PERIODIC_TASK, app
from annotator.jobs.registry import PERIODIC


@app.task(name=JOB_TASK)
def run_job(job_id: int) -> None:
    close_old_connections()
    running.run(job_id)


@app.task(name=PERIODIC_TASK)
def run_periodic(name: str) -> None:
    close_old_connections()
    # A message from before an upgrade may have an old name. Beat soon sends the new one.
    if task := PERIODIC.get(name):
        task.function()
