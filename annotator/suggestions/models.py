from collections.abc import Sequence

from django.db import models

from annotator.corpus.models import Changeset, Sentence, unindexed
from annotator.json_fields import StructListField
from annotator.projects.models import Project
from nermodels.suggestions.proposals import Candidate


class StoredSuggester(models.Model):
    """A suggester whose proposals are kept. Those that are computed live need no row."""

    project = unindexed(Project)
    # These three are its `SuggesterId`.
    kind = models.CharField(max_length=20)
    name = models.CharField(max_length=100)
    version = models.BigIntegerField()
    #: The import that brought its proposals, if any. They are invisible unless that is applied.
    changeset = models.ForeignKey(Changeset, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind", "name", "version"], name="one_suggester"
            )
        ]


class StoredProposal(models.Model):
    """What one suggester proposes for one sentence."""

    sentence = models.ForeignKey(Sentence, models.CASCADE, db_index=False, related_name="proposals")
    suggester = models.ForeignKey(StoredSuggester, models.CASCADE, related_name="+")
    #: With the labels as they were then, so that merges, deletions and undo apply on reading.
    candidates = StructListField[Sequence[Candidate[int]], Sequence[Candidate[int]]](Candidate[int])

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["sentence", "suggester"], name="one_proposal")
        ]
