"""Time the review endpoints on doubly labelled sentences, from 20 simulated annotators."""

import argparse
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from random import Random
from statistics import median
from typing import Any

import django

from benchmarks.corpora import load_corpus
from nermodels.markup import Markup
from nermodels.spans import Span
from nermodels.suggestions.proposals import SuggestedSpan, SuggesterId, SuggesterKind

PEOPLE = 20
SLIPS = 0.15


def slip(markup: Markup[int], labels: list[int], random: Random) -> Markup[int]:
    """Now and then drop, relabel or shorten a span."""
    spans = []
    for span in markup.spans:
        kind = random.randrange(3) if random.random() < SLIPS else None
        if kind != 0:
            shorter = kind == 1 and span.end - span.start > 1
            label = random.choice(labels) if kind == 2 else span.label
            spans.append(Span(span.start, span.end - shorter, label))
    return Markup(spans)


def make_project(size: int) -> Any:
    from annotator.bulk import batched
    from annotator.labelling.authors import imported_author
    from annotator.labelling.changesets import building
    from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
    from annotator.labelling.models import Annotation
    from annotator.projects.actions import create_project
    from annotator.projects.label_set import LabelSet

    records, random = load_corpus("tcm-records").train, Random(0)
    names = sorted({span.label for record in records for span in record.spans or ()})
    project = create_project("agreement", labels=[{"name": name} for name in names])
    labels = LabelSet(project)
    ids = list(labels.ids.values())
    authors = [imported_author(project, f"annotator {n + 1}").pk for n in range(PEOPLE)]

    def document(number: int, record: Any) -> NewDocument:
        markup = labels.stored(record.markup)
        opinions = [
            NewAnnotation(author, slip(markup, ids, random), is_trusted=False)
            for author in random.sample(authors, 2)
        ]
        return NewDocument([NewSentence(f"{record.text} {number}", annotations=opinions)])

    with building(project, "import", "simulated") as changeset:
        intake = Intake(changeset)
        for batch in batched(enumerate(islice(cycle(records), size))):
            intake.add_documents([document(*each) for each in batch])
    shown = SuggestedSpan(0, 1, ids[0], 1, SuggesterId(SuggesterKind.MODEL, "crf"))
    Annotation.objects.filter(sentence__split="train").update(suggested=[shown])
    return project


def report(name: str, action: Callable[[], object], times: int = 5) -> None:
    walls, cpus = [], []
    for _ in range(times):
        wall, cpu = time.perf_counter(), time.process_time()
        action()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    print(f"{name:46} {median(cpus):7.3f} s CPU {median(walls):7.3f} s wall", flush=True)


def measure(project: Any) -> None:
    from django.test import Client

    from annotator.accounts.models import User
    from annotator.review.comparisons import update_comparisons
    from annotator.review.terms import list_inconsistent_terms

    client = Client(SERVER_NAME="localhost")
    user = User.objects.get_or_create(username="admin", is_admin=True)[0]
    client.force_login(user, backend="annotator.accounts.sessions.PasswordBackend")

    def call(path: str, body: object = None) -> Any:
        url = f"/api/projects/{project.pk}/review/{path}"
        response = client.get(url) if body is None else client.post(url, body, "application/json")
        assert response.status_code < 300, response.content
        return response.json()

    def decide() -> None:
        case = call("queue", {"count": 1})["cases"][0]
        call(f"cases/{case['id']}", {"spans": case["proposal"], "revision": case["revision"]})

    report("first comparison (a background job)", lambda: update_comparisons(project), 1)
    report("agreement, first request", lambda: call("agreement"), 1)
    for path in (
        "agreement",
        "agreement?assistance=unassisted",
        "agreement/sentences?kind=label",
        "rounds",
    ):
        report(path, partial(call, path))
    report("first case (fits the merge model)", decide, 1)
    report("next case and its decision", decide)
    report("inconsistent terms (a background job)", lambda: list_inconsistent_terms(project), 1)
    term = call("terms")["terms"][0]["term"]
    report("one term's uses", lambda: call(f"terms/uses?term={term}"))
    overall = call("agreement")["overall"]
    print(f"{overall['sentences']:,} sentences, {overall['spans']:,} spans")


@contextmanager
def empty_site() -> Iterator[None]:
    from django.core.management import call_command

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(
            ZHUPI_DATA=folder, DJANGO_SETTINGS_MODULE="annotator.settings", DATABASE_URL=""
        )
        django.setup()
        call_command("migrate", verbosity=0)
        yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=100_000)
    args = parser.parse_args()
    with empty_site():
        measure(make_project(args.sentences))


if __name__ == "__main__":
    main()
