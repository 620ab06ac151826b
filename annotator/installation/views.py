from typing import Any

from rest_framework import serializers

from annotator.api.fields import Serializer
from annotator.api.views import Access, View, endpoint
from annotator.installation.status import site_status
from annotator.jobs.control import live_workers
from annotator.jobs.models import Queue


class HealthSerializer(Serializer):
    status = serializers.CharField()
    workers = serializers.BooleanField(
        help_text="Whether every queue has a worker that can take jobs."
    )


class WorkerSerializer(Serializer):
    name = serializers.CharField()
    queue = serializers.CharField()
    seen_at = serializers.DateTimeField()


class QueueStatusSerializer(Serializer):
    name = serializers.CharField()
    workers = serializers.IntegerField()
    waiting = serializers.IntegerField()
    running = serializers.IntegerField()


class StatusSerializer(Serializer):
    database = serializers.CharField()
    broker = serializers.CharField()
    disk_free = serializers.IntegerField(help_text="In bytes, where the data folder is.")
    disk_total = serializers.IntegerField()
    workers = WorkerSerializer(many=True)
    queues = QueueStatusSerializer(many=True)


class Health(View):
    @endpoint(Access.ANYONE, returns=HealthSerializer)
    def get(self) -> dict[str, Any]:
        """Answers 200 while the site can reach its database, which is all that labelling needs."""
        staffed = set(live_workers().values_list("queue", flat=True))
        return {"status": "ok", "workers": staffed >= set(Queue.values)}


class Status(View):
    @endpoint(Access.ADMIN, returns=StatusSerializer)
    def get(self) -> dict[str, Any]:
        return site_status()
