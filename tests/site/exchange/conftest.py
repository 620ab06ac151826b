import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.site.corpus_fixtures import add_document, ids  # noqa: F401


@pytest.fixture
def upload(manager, run_jobs):
    """Upload `{path: content}` as the manager, let the job run, and return the upload."""

    def upload_(files, *, preview=False, **choices):
        form = {
            "files": [
                SimpleUploadedFile("x", body.encode() if isinstance(body, str) else body)
                for body in files.values()
            ],
            "paths": json.dumps(list(files)),
            "choices": json.dumps(choices),
            "preview": preview,
        }
        response = manager.post("imports", form, format="multipart")
        assert response.status_code == 202, response.json()
        run_jobs()
        return manager.get(f"imports/{response.json()['id']}").json()

    return upload_


@pytest.fixture
def fetch(manager):
    def fetch_(path, **query):
        response = manager.get(path, query)
        assert response.status_code == 200, response.json()
        return b"".join(response.streaming_content)

    return fetch_


@pytest.fixture
def exported(fetch):
    """The export's texts, each with its entities' words and labels."""

    def exported_(**query):
        rows = map(json.loads, fetch("export", **query).splitlines())
        return [
            (row["text"], [(row["text"][s["start"] : s["end"]], s["label"]) for s in row["spans"]])
            for row in rows
        ]

    return exported_
