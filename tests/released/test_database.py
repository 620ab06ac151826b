"""A released commit's data folder is upgraded, and its backup restored, with nothing lost."""

import json
import zipfile
from contextlib import ExitStack, suppress

import pytest

from tests.livesite import Api, LiveSite
from tests.released.answers import ask, pinned, shaped_like
from tests.services import Postgres

#: Tables and columns that a running site works out again, or that only count.
DERIVED = {
    "corpus_clock", "corpus_entity", "jobs_job", "jobs_worker", "learning_forecast",
    "learning_run", "learning_upkeep", "review_comparison", "review_grade", "review_hold",
    "review_notice", "review_standing", "review_suspect", "review_variedterm",
    "corpus_sentence.priority", "corpus_sentence.revision",
}  # fmt: skip
#: `table.column` for each one whose content a migration moves or rewrites on purpose.
REWRITTEN = {
    "corpus_sentence.suggestions",
    "exchange_replacedsuggestions",
    "labelling_annotation.suggested",
    "labelling_claim.kind",
    "labelling_decision.spans",
    "projects_label.since_version",
}
LEFT_OUT = DERIVED | REWRITTEN
#: Today's name for each column that a migration has renamed.
RENAMED = {"spans": "markup", "lot": "shuffle_key", "rival": "baseline", "rival_f1": "baseline_f1"}

SETTLE_ALL = """
from annotator.corpus.models import Sentence
from annotator.labelling.acceptance import settle
from annotator.projects.models import Project
project = Project.objects.get(pk={project})
settle(project, list(Sentence.objects.of(project).values_list("pk", flat=True)))
"""


@pytest.fixture(scope="module", params=["upgraded", "restored", "restored-on-postgresql"])
def site(request, released, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with ExitStack() as stack:
        if request.param == "upgraded":
            site = released.site_on_its_data(folder)
        else:
            url = stack.enter_context(Postgres()).url if "postgresql" in request.param else ""
            site = LiveSite(folder, DATABASE_URL=url)
            site.command("restore", released.folder / "backup.zip")
        stack.enter_context(site)
        site.backup = folder / "on-arrival.zip"
        site.command("backup", site.backup)
        site.people = released.sign_in_everyone(site)
        yield site


def rows_in(backup):
    """Return `{table: {primary key: {column: value}}}`."""
    tables = {}
    with zipfile.ZipFile(backup) as archive:
        for member in zipfile.Path(archive, "tables/").iterdir():
            columns, *rows = map(json.loads, member.read_bytes().splitlines())
            tables[member.stem] = {
                row[0]: dict(zip(columns, map(_parsed, row), strict=True)) for row in rows
            }
    return tables


def _parsed(value):
    """A backup holds JSON as its text, which each database spaces and orders in its own way."""
    with suppress(TypeError, ValueError):
        return json.loads(value)
    return value


def _with_named_state(row):
    """A flag of labels, and one of projects, has become their `state`."""
    row = dict(row)
    if "retired" in row:
        row["state"] = "retired" if row.pop("retired") else "active"
    if "is_hidden" in row:
        row["state"] = "deleted" if row.pop("is_hidden") else "active"
    return row


def test_every_stored_row_is_there(released, site):
    old, now = rows_in(released.folder / "backup.zip"), rows_in(site.backup)
    undone = {pk for pk, row in old["corpus_changeset"].items() if row["state"] == "undone"}
    for table, rows in old.items():
        if table in ("corpus_document", "corpus_sentence"):  # a sweep deletes these after a week
            rows = {pk: row for pk, row in rows.items() if row["changeset_id"] not in undone}
        for pk, row in rows.items():
            kept = {
                RENAMED.get(c, c): value
                for c, value in _with_named_state(row).items()
                if LEFT_OUT.isdisjoint([table, f"{table}.{c}"])
            }
            assert shaped_like(kept, now.get(table, {}).get(pk, {})) == kept, (table, pk)


def test_the_site_answers_as_it_did(released, site):
    """That covers histories, exports, queues, predictions, uploaded files and the release."""
    for question, answer in released.answers.items():
        old = pinned(question, answer, released.checks)
        new = pinned(question, ask(site.people, question), released.checks)
        assert shaped_like(old, new) == old, question


def test_the_token_works(released, site):
    with Api(site.url) as script:
        script.headers["Authorization"] = f"Bearer {released.token}"
        assert {project["name"] for project in script.call("GET", "projects")} == {"问答", "复核"}


@pytest.mark.parametrize(
    "project",
    [1, 2],
)
def test_settling_again_changes_no_state_or_accepted_span(released, site, project):
    site.command("shell", "-c", SETTLE_ALL.format(project=project))
    old = released.answer(project, "sentences?limit=200")
    new = site.people["admin"].call("GET", f"projects/{project}/sentences?limit=200")
    assert shaped_like(old, new) == old
