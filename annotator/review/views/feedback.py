"""What an annotator learns from reviewers."""

from typing import Any

from rest_framework import serializers as s

from annotator.api.fields import PageQuery, Serializer, page_of
from annotator.api.views import Access, endpoint
from annotator.corpus.spans import ShowsMarkup, SpansField
from annotator.labelling.serializers import OwnFlagSerializer
from annotator.labelling.views import AuthorView
from annotator.review.tasks import refresh_comparisons
from annotator.review.views.serializers import (
    CaseDecisionSerializer,
    DifferenceSerializer,
)


class ChangeSerializer(ShowsMarkup):
    id = s.IntegerField(source="sentence.pk", help_text="The sentence's.")
    text = s.CharField(source="sentence.text")
    spans = SpansField(help_text="Yours.")
    decision = CaseDecisionSerializer()
    differences = DifferenceSerializer(many=True)


class FeedbackSerializer(Serializer):
    count = s.IntegerField()
    changes = ChangeSerializer(many=True)


class Feedback(AuthorView):
    @endpoint(Access.ANNOTATOR, query=PageQuery, returns=FeedbackSerializer)
    def get(self, query: dict[str, int]) -> dict[str, Any]:
        """Your sentences whose spans a reviewer changed, latest first."""
        from annotator.review.feedback import describe_changes, overruled

        refresh_comparisons(self.project)
        ids = overruled(self.author)
        changes = describe_changes(self.author, list(page_of(ids, query)))
        return {"count": ids.count(), "changes": changes}


class FlagInContextSerializer(OwnFlagSerializer):
    id = s.IntegerField()
    sentence = s.IntegerField(source="sentence_id")
    sentence_text = s.CharField()


class OwnFlagsSerializer(Serializer):
    count = s.IntegerField()
    flags = FlagInContextSerializer(many=True)


class OwnFlags(AuthorView):
    @endpoint(Access.ANNOTATOR, query=PageQuery, returns=OwnFlagsSerializer)
    def get(self, query: dict[str, int]) -> dict[str, Any]:
        """Your flags, with reviewers' replies. The latest to be raised or answered is first."""
        from annotator.review.feedback import own_flags

        flags = own_flags(self.author)
        return {"count": flags.count(), "flags": page_of(flags, query)}
