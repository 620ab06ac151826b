import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from nermodels.markup import Markup
from nermodels.spans import Span
from tests.site.corpus_fixtures import commits  # noqa: F401


def coded(text, *codes):
    """A text whose first two characters are a symptom with some codes."""
    return text, Markup([Span(0, 2, "symptom", codes=frozenset(codes))])


@pytest.fixture
def send(manager):
    def send_(content, name="icd.csv", **choices):
        file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        return manager.post("terminology", {"file": file, **choices}, format="multipart")

    return send_


@pytest.fixture
def upload(manager, send, run_jobs):
    """Return the job once it has ended."""

    def upload_(*arguments, **choices):
        job = send(*arguments, **choices).json()
        run_jobs()
        return manager.get(f"jobs/{job['id']}").json()

    return upload_


@pytest.fixture
def found(annotator):
    def search(text, **query):
        return [row["code"] for row in annotator.get("codes", {"text": text, **query}).json()]

    return search
