"""Time the corpus pages' endpoints and jobs on a large project.

It works on the installation that ZHUPI_DATA and DATABASE_URL name, so point them at an empty one.
The project is kept for the next run.
"""

import argparse
import os
import statistics
import time
from uuid import uuid4

import django

from benchmarks.sentences import numbered, pieces
from nermodels.markup import Markup

SOURCES = ("forum", "clinic", "hotline")


def build(size):
    from annotator.bulk import batched
    from annotator.labelling.authors import imported_author
    from annotator.labelling.changesets import building
    from annotator.labelling.intake import Intake, NewAnnotation, NewDocument, NewSentence
    from annotator.projects.actions import create_project
    from annotator.projects.label_set import LabelSet
    from annotator.projects.models import Project

    if project := Project.objects.filter(name=f"corpus-{size}").first():
        return project
    names = sorted({span.label for _, spans in pieces() for span in spans})
    project = create_project(f"corpus-{size}", labels=[{"name": name} for name in names])
    labels, author = LabelSet(project), imported_author(project, "file")
    documents = (
        NewDocument(
            [NewSentence(text, annotations=[NewAnnotation(author.pk, labels.stored(Markup(s)))])],
            source=SOURCES[n % len(SOURCES)],
        )
        for n, (text, s) in enumerate(numbered(size))
    )
    with building(project, "import", "cMedQANER") as changeset:
        intake = Intake(changeset)
        for batch in batched(documents):
            intake.add_documents(batch)
    return project


def measure(name, call, *, times=1, before=lambda: None):
    cpu, wall = [], []
    for _ in range(times):
        before()
        started = time.thread_time(), time.perf_counter()
        result = call()
        cpu.append(time.thread_time() - started[0])
        wall.append(time.perf_counter() - started[1])
    cpu, wall = (statistics.median(values) * 1000 for values in (cpu, wall))
    print(f"{name:44} {cpu:9.1f} ms CPU {wall:9.1f} ms wall", flush=True)
    return result


def time_pages(project, client, user):
    from annotator.corpus.models import Sentence
    from annotator.labelling.authors import author_of
    from annotator.labelling.saving import save_annotation

    def get(path, **query):
        response = client.get(f"/api/projects/{project.pk}/{path}", query)
        assert response.status_code == 200, response.content
        return response.json()

    author = author_of(project, user)
    unsaved = Sentence.objects.of(project).exclude(annotations__author=author).order_by("-id")
    waiting = list(unsaved.values_list("pk", "markup")[:250])

    def save_some():
        for pk, markup in (waiting.pop() for _ in range(50)):
            save_annotation(project, author, pk, markup, save_id=uuid4())

    get("label-changes")  # the first request of all loads the views
    figures = measure("dashboard, first after a start", lambda: get("dashboard"))
    rows = sorted(figures["labels"], key=lambda row: row["entities"])
    print(f"  {figures['total']:,} sentences, {sum(row['entities'] for row in rows):,} spans")
    rare, common = rows[0]["label"], rows[-1]["label"]
    measure("dashboard", lambda: get("dashboard"), times=9)
    measure("dashboard, after 50 saves", lambda: get("dashboard"), times=5, before=save_some)
    importer = project.author_set.get(name="file").pk
    searches = {
        "no filter": {},
        "text 头痛": {"text": "头痛"},
        "text ct": {"text": "ct"},
        "text that is absent": {"text": "龘龘"},
        "entity 头痛": {"entity": "头痛"},
        "commonest label": {"label": common},
        "rarest label": {"label": rare},
        "person with every sentence": {"author": importer},
        "person with a few": {"author": author.pk},
        "state": {"state": "accepted"},
        "state that is absent": {"state": "disputed"},
        "source": {"source": "clinic"},
        "text, label and source": {"text": "头痛", "label": common, "source": "clinic"},
    }
    measure("search, first for text", lambda: get("sentences", text="发热"))
    for name, query in searches.items():
        measure(f"search, {name}", lambda q=query: get("sentences", **q), times=5)
    last = figures["total"] - 50
    measure("search, last page", lambda: get("sentences", offset=last), times=5)
    pk = get("sentences")["sentences"][0]["id"]
    measure("history", lambda: get(f"sentences/{pk}"), times=5)
    measure("facets", lambda: get("facets"), times=5)
    measure("terms", lambda: get("terms"), times=3)
    measure("terms of a label", lambda: get("terms", label=common), times=3)
    measure("terms with 痛", lambda: get("terms", text="痛"), times=3)
    measure("preview of a label change", lambda: get(f"labels/{common}/use"), times=3)
    return rare, common


def time_jobs(project, client, rare, common):
    from django.core.files.uploadedfile import SimpleUploadedFile

    from annotator.corpus.models import Document
    from annotator.jobs import running
    from annotator.jobs.models import Job

    def post(path, body=None, *, form="json"):
        response = client.post(f"/api/{path}", body, format=form)
        assert response.status_code < 300, response.content
        while job := Job.objects.filter(state=Job.State.QUEUED).order_by("id").first():
            running.run(job.pk)
            job.refresh_from_db()
            assert job.state == Job.State.DONE, job.error
        return response.json()

    def download():
        return b"".join(client.get(f"/api/projects/{project.pk}/archive").streaming_content)

    archive = measure("write the archive", download)
    print(f"  {len(archive) / 1e6:.1f} MB")
    upload = {"file": SimpleUploadedFile("a.zhupi", archive), "name": uuid4().hex}
    job = measure("open the archive", lambda: post("archives", upload, form="multipart"))
    copy = Job.objects.get(pk=job["id"]).result["project"]
    ids = dict(project.all_labels.values_list("pk", "name"))
    names = dict(project.all_labels.model.objects.filter(project=copy).values_list("name", "pk"))
    merge = f"projects/{copy}/labels/{names[ids[common]]}/merge"
    measure("merge the commonest label", lambda: post(merge, {"into": names[ids[rare]]}))
    document = Document.objects.filter(project=copy).values_list("pk", flat=True)[0]
    measure("purge a document", lambda: post(f"projects/{copy}/documents/{document}/purge"))
    name = {"name": upload["name"]}
    measure("delete the project", lambda: post(f"projects/{copy}/deletion", name))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--jobs", action="store_true", help="also time the long jobs")
    arguments = parser.parse_args()
    if "ZHUPI_DATA" not in os.environ:
        parser.error("set ZHUPI_DATA to a scratch folder")
    os.environ["DJANGO_SETTINGS_MODULE"] = "annotator.settings"
    django.setup()
    from django.core.management import call_command
    from rest_framework.test import APIClient

    from annotator.accounts.models import User

    call_command("migrate", verbosity=0)
    project = build(arguments.sentences)
    user = User.objects.get_or_create(username="benchmark", is_admin=True)[0]
    client = APIClient(HTTP_HOST="localhost")
    client.force_login(user, backend="annotator.accounts.sessions.PasswordBackend")
    labels = time_pages(project, client, user)
    if arguments.jobs:
        time_jobs(project, client, *labels)


if __name__ == "__main__":
    main()
