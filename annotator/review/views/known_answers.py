"""Choosing the sentences that check people's work."""

from typing import Any

from rest_framework import serializers as s

from annotator.api.fields import PageQuery, Serializer, page_of
from annotator.api.views import Access, endpoint
from annotator.labelling.assignments import set_checks
from annotator.labelling.exposure import record_seen
from annotator.labelling.views import AuthorView
from annotator.review.guideline_examples import is_example
from annotator.review.known_answers import known_answers, pick_known_answers
from annotator.review.views.serializers import CasePageSerializer, ChangedCountSerializer
from nermodels.messages import UserError


class PickAnswersSerializer(Serializer):
    count = s.IntegerField(min_value=1, max_value=1000)


class KnownAnswers(AuthorView):
    @endpoint(Access.MANAGER, query=PageQuery, returns=CasePageSerializer)
    def get(self, query: dict[str, int]) -> dict[str, Any]:
        from annotator.review.cases import describe_cases

        ids = known_answers(self.project).order_by("shuffle_key").values_list("pk", flat=True)
        record_seen(self.project, self.user, page := list(page_of(ids, query)))
        return {"count": ids.count(), "cases": describe_cases(self.project, page)}

    @endpoint(Access.MANAGER, body=PickAnswersSerializer, returns=ChangedCountSerializer)
    def post(self, data: dict[str, int]) -> dict[str, int]:
        """Make some reviewed, agreed or imported sentences known answers."""
        return {"count": pick_known_answers(self.project, data["count"])}


class KnownAnswer(AuthorView):
    @endpoint(Access.MANAGER)
    def put(self, sentence_id: int) -> None:
        sentence = self.sentence(sentence_id)
        if is_example(self.project, sentence.text):
            raise UserError(
                "The guidelines give this sentence's answer away, as an example.",
                "这句话是标注规范中的示例，答案已经公开。",
            )
        if sentence.markup is None:
            raise UserError(
                "Only an accepted sentence can be a known answer.",
                "只有已采纳的句子才能作为已知答案。",
            )
        set_checks(self.project, [sentence_id], is_check=True)

    @endpoint(Access.MANAGER)
    def delete(self, sentence_id: int) -> None:
        set_checks(self.project, [self.sentence(sentence_id).pk], is_check=False)
