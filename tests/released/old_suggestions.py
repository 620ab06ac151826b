"""Stores suggestions in the tables of commit c150976, migrates, and prints what the site shows.

`test_suggestions.py` runs it on an empty database.
"""

import json

import django
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

OLD_SCHEMA = [
    ("corpus", "0002_history"),
    ("exchange", "0001_initial"),
    ("labelling", "0003_earlier_work"),
    ("learning", "0002_what_was_learnt"),
    ("projects", "0002_history"),
]
SOURCES = ["lexicon", "crf v3", "own", "recent", "import", "accepted", "my own tool"]


def store_old_rows(apps):
    def create(model, /, **fields):
        return apps.get_model(model).objects.create(**fields)

    project = create("projects.Project", name="old")
    label = create("projects.Label", project=project, name="symptom", since_version=1).pk

    def imported(title, state="applied"):
        fields = {"project": project, "title": title}
        changeset = create("corpus.Changeset", kind="import", state=state, **fields)
        return create("exchange.Upload", changeset=changeset, **fields)

    first, second = imported("first"), imported("second")
    undone = imported("undone", state="undone")
    waiting = create("exchange.Upload", project=project, title="not imported yet")

    def at(start):
        """Each import suggests one character, at an offset of its own."""
        return None if start is None else [[start, start + 1, label, 0.9]]

    def sentence(text, owner, shown, *replacements):
        fields = {"project": project, "changeset": owner.changeset}
        document = create("corpus.Document", digest=0, **fields)
        fields |= {"document": document, "text": text, "split": "train", "lot": 0.5}
        row = create("corpus.Sentence", suggestions=at(shown), **fields)
        for upload, before, after in replacements:
            change = {"before": at(before), "after": at(after)}
            create("exchange.ReplacedSuggestions", upload=upload, sentence=row, **change)
        return row

    sentence("kept", first, 0)
    sentence("replaced", first, 1, (second, 0, 1))
    sentence("given", first, 1, (second, None, 1))
    sentence("put_back", first, 0, (undone, 0, 2))
    sentence("twice", first, 1, (second, 0, 1), (undone, 1, 2))
    sentence("emptied", first, None, (undone, None, 2))
    sentence("pending", first, 0, (waiting, 0, 3))
    sentence("inherited", second, 1, (second, None, 1))

    for number, tier, model in ((1, "main", "bilstm-att-crf"), (2, "quick", "crf")):
        figures = dict.fromkeys(["size", "revision", "sentences", "seconds", "held_out"], 0)
        reports = {name: {} for name in ("labels", "score", "evaluation")}
        identity = {"project": project, "number": number, "tier": tier, "model": model}
        create("learning.Version", **identity, **figures, **reports)
    pooled = [[0, 2, label, 0.97, "bilstm-att-crf v1"], [3, 5, label, 1.0, "crf v2"]]
    for text, candidates, main in (("头痛和咳嗽", pooled, 1), ("发烧和恶心", pooled[1:], 0)):
        row = sentence(text, first, None)
        create("learning.Forecast", sentence=row, candidates=candidates, quick=2, main=main)

    author = create("labelling.Author", project=project, name="someone")
    versions = {"round": 1, "labels_version": 1, "guidelines_version": 1}
    work = {"project": project, "sentence": row, "author": author, "spans": [], **versions}
    for suggested in ([[0, 1, label, 1, source] for source in SOURCES], [], None):
        create("labelling.Annotation", suggested=suggested, **work)


def what_the_site_shows():
    from annotator.corpus.models import Changeset, Sentence
    from annotator.labelling.models import Annotation, Author
    from annotator.learning.suggesting import suggestions_for
    from annotator.projects.label_set import LabelSet
    from annotator.suggestions.store import stored_proposals
    from nermodels.suggestions.combine import average

    author, sentences = Author.objects.get(), list(Sentence.objects.order_by("pk"))

    def shown():
        found = suggestions_for(author.project, LabelSet(author.project), sentences, author)
        return {s.text: [[x.start, x.suggester.source] for x in found[s.pk]] for s in sentences}

    both_models = Sentence.objects.get(text="头痛和咳嗽").pk
    pooled = average(stored_proposals([both_models])[both_models])
    saved = Annotation.objects.order_by("pk").values_list("suggested", flat=True)
    label = Annotation.objects.first().project.all_labels.get().pk
    result = {
        "shown": shown(),
        "pooled": [each.confidence for each in pooled],
        "saved": [s and [[x.suggester.kind, x.suggester.source] for x in s] for s in saved],
        "saved spans": [[x.start, x.end, x.label == label, x.confidence] for x in saved[0]],
    }
    Changeset.objects.filter(title="second").update(state=Changeset.State.UNDONE)
    return result | {"without the second import": shown()}


if __name__ == "__main__":
    django.setup()
    MigrationExecutor(connection).migrate(OLD_SCHEMA)
    executor = MigrationExecutor(connection)
    store_old_rows(executor.loader.project_state(OLD_SCHEMA).apps)
    executor.migrate(executor.loader.graph.leaf_nodes())
    print(json.dumps(what_the_site_shows()))
