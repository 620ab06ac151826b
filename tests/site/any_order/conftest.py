"""The site's actions, each in one call, with spans written as `{term: label name}`."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.corpus.models import Sentence
from annotator.projects.label_set import LabelSet
from tests.markups import triples


def spans_of(text, labels):
    places = ((text.index(term), term, label) for term, label in labels.items())
    return [{"start": at, "end": at + len(term), "label": label} for at, term, label in places]


class Actions:
    def __init__(self, person, run_jobs):
        self.person, self.project, self.run_jobs = person, person.project, run_jobs

    def call(self, method, path, body=None, **options):
        response = getattr(self.person, method)(path, body, **options)
        assert response.status_code < 300, response.json()
        self.run_jobs()
        return None if response.status_code == 204 else response.json()

    def label_id(self, name):
        return self.project.all_labels.filter(name=name).latest("pk").pk

    def sentence(self, text):
        return Sentence.objects.of(self.project).get(text=text)

    def import_file(self, work, name="file", **choices):
        """`work` has each text's spans, or None for plain text. Return what undoes it."""
        rows = [
            {"text": text} | ({} if labels is None else {"spans": spans_of(text, labels)})
            for text, labels in work.items()
        ]
        form = {
            "files": [
                SimpleUploadedFile(f"{name}.jsonl", "\n".join(map(json.dumps, rows)).encode())
            ],
            "choices": json.dumps({"split": "train", **choices}),
        }
        upload = self.call("post", "imports", form, format="multipart")["id"]
        assert self.call("get", f"imports/{upload}")["state"] == "imported"
        return lambda: self.call("post", f"imports/{upload}/undo")

    def look_at(self, term):
        return self.person.get("review/terms/uses", {"term": term}).json()["revision"]

    def fix(self, term, label):
        body = {"term": term, "label": label and self.label_id(label)}
        fix = self.call("post", "review/fixes", body | {"revision": self.look_at(term)})["id"]
        return lambda: self.call("delete", f"review/fixes/{fix}")

    def decide(self, text, labels, **body):
        address = f"review/cases/{self.sentence(text).pk}"
        spans = spans_of(text, {term: self.label_id(name) for term, name in labels.items()})
        body |= {"spans": spans, "revision": self.person.get(address).json()["revision"]}
        decision = self.call("post", address, body)["id"]
        return lambda: self.call("delete", f"review/decisions/{decision}")

    def change_label(self, name, action, /, **body):
        if "into" in body:
            body["into"] = self.label_id(body["into"])
        change = self.call("post", f"labels/{self.label_id(name)}/{action}", body)["id"]
        return lambda: self.call("post", f"label-changes/{change}/undo")

    def send_back(self, text, person, note="再看看"):
        author = self.project.author_set.get(user=person.user).pk
        address = f"review/cases/{self.sentence(text).pk}/send-back"
        self.call("post", address, {"authors": [author], "note": note})

    def waiting(self):
        counts = self.person.post("review/queue", {"list": "flagged"}).json()["counts"]
        return {name: count for name, count in counts.items() if count}

    def corpus(self):
        """Each text's accepted spans, or else its state."""
        labels = LabelSet(self.project)
        return {
            s.text: s.state
            if s.markup is None
            else {s.text[start:end]: name for start, end, name in triples(labels.named(s.markup))}
            for s in Sentence.objects.of(self.project)
        }


@pytest.fixture
def site(manager, run_jobs, monkeypatch):
    monkeypatch.setattr("annotator.labelling.pacing.REST", 0)
    return Actions(manager, run_jobs)


@pytest.fixture
def label(site):
    """Save a person's spans for a text, as a revision if they have saved it before."""

    def save(person, text, labels, **body):
        pk = site.sentence(text).pk
        base = person.get(f"sentences/{pk}/annotation").json().get("save_id")
        spans = [tuple(span.values()) for span in spans_of(text, labels)]
        response = person.save(pk, *spans, base=base, **body)
        assert response.status_code == 200, response.json()

    return save


@pytest.fixture
def shared(project):
    project.overlap_people, project.overlap_share = 2, 1
    project.save()


@pytest.fixture
def people(project, admin, annotator, teammate, reviewer, monkeypatch):
    monkeypatch.setattr("annotator.labelling.pacing.REST", 0)
    monkeypatch.setattr("annotator.purging.purges.vacuum", lambda report: None)
    project.all_labels.filter(name="examination").delete()
    return {"admin": admin, "annotator": annotator, "teammate": teammate, "reviewer": reviewer}
