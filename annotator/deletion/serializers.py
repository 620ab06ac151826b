from rest_framework import serializers

from annotator.api.fields import Serializer


class ProjectDeletionSerializer(Serializer):
    name = serializers.CharField(max_length=1000, help_text="The project's, as a confirmation.")
