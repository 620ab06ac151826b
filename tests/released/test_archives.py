"""A released commit's project archives open as the projects that they were made from."""

import pytest

from tests.livesite import LiveSite, wait_for
from tests.released.answers import ask, checks_in, pinned, shaped_like

#: The fields that hold an installation's own numbers.
IDS = {"id", "document"}


@pytest.fixture(scope="module")
def admin(released, tmp_path_factory):
    with LiveSite(tmp_path_factory.mktemp("site")) as site:
        yield site.create_admin()


def open_archive(admin, file):
    """Return the new project's id."""
    job = admin.call("POST", "archives", files={"file": (file.name, file.read_bytes())})
    wait_for(lambda: admin.call("GET", f"project-jobs/{job['id']}")["finished_at"])
    job = admin.call("GET", f"project-jobs/{job['id']}")
    assert job["state"] == "done", job["error"]
    return job["result"]["project"]


def portable(value, names):
    """Return an answer without ids, and with its spans' labels by name."""
    if isinstance(value, list):
        return [portable(each, names) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        key: names.get(each, each) if key == "label" else portable(each, names)
        for key, each in value.items()
        if not (key in IDS and isinstance(each, int))
    }


def describe(answer):
    """Gather all that an archive carries of a project. `answer` takes a path within it."""
    project = answer("")
    paths = [f"sentences/{row['id']}" for row in answer("sentences?limit=200")["sentences"]]
    labels = project["labels"] + answer(paths[0])["retired_labels"]
    names = {label["id"]: label["name"] for label in labels}
    checks = checks_in(map(answer, paths))

    def part(path):
        return portable(pinned(f"admin GET projects/0/{path}", answer(path), checks), names)

    return {
        "project": portable(project, names),
        "later rounds": answer("review/rounds")[1:],  # the first starts with the project
        "sentences": [part(path) for path in paths],
        "bio": part("export?format=bio"),
        "jsonl": part("export?format=jsonl&meta=department"),
        "per annotator": part("export?per_annotator=true"),
    }


@pytest.mark.parametrize("project", [1, 2])
def test_an_archive_opens_whole(released, admin, project):
    opened = open_archive(admin, released.folder / f"project-{project}.zhupi")

    def answer(path):
        return ask({"admin": admin}, f"admin GET projects/{opened}/{path}".rstrip("/"))

    old, new = describe(lambda path: released.answer(project, path)), describe(answer)
    for name, part in old.items():
        assert shaped_like(part, new[name]) == part, name
