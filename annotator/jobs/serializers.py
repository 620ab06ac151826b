from rest_framework import serializers

from annotator.api.errors import say
from annotator.api.fields import MessageField, ModelSerializer
from annotator.jobs.control import NO_WORKER, live_workers
from annotator.jobs.models import Job


class JobSerializer(ModelSerializer):
    note = serializers.SerializerMethodField(help_text="What it is doing, or why it waits.")
    error = MessageField()

    class Meta:
        model = Job
        fields = read_only_fields = [
            "id", "kind", "state", "progress", "note", "error", "result", "cancel_requested",
            "created_at", "started_at", "finished_at",
        ]  # fmt: skip

    def get_note(self, job: Job) -> str:
        if job.state in Job.UNFINISHED and not live_workers().filter(queue=job.queue).exists():
            return say(*NO_WORKER)
        return say(*job.note) if job.note else ""
