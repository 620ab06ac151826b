import json
import shutil
from functools import cached_property
from pathlib import Path

import pytest

from tests.livesite import LiveSite
from tests.released.answers import checks_in, sign_in

FOLDERS = sorted(file.parent for file in Path(__file__).parent.glob("*/expected.json"))


class Released:
    """What one released commit stored, and what it answered about that."""

    def __init__(self, folder):
        self.folder = folder
        expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
        self.password, self.token = expected["password"], expected["token"]
        self.answers = expected["answers"]

    def answer(self, project, path=""):
        return self.answers[f"admin GET projects/{project}/{path}".rstrip("/")]

    @cached_property
    def checks(self):
        return checks_in(a for a in self.answers.values() if isinstance(a, dict) and "events" in a)

    def site_on_its_data(self, folder):
        shutil.unpack_archive(self.folder / "data.zip", folder / "data")
        return LiveSite(folder)

    def sign_in_everyone(self, site):
        names = {question.split(" ")[0] for question in self.answers}
        return {name: sign_in(site, name, self.password) for name in names}


@pytest.fixture(scope="package", params=FOLDERS, ids=lambda folder: folder.name)
def released(request):
    return Released(request.param)
