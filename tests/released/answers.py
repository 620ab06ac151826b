"""Asking a site a recorded question, and choosing what of its answer must never change."""

import hashlib
import json
import re

from tests.livesite import Api


def sign_in(site, name, password):
    person = Api(site.url)
    person.call("GET", "session")
    person.call("POST", "session", {"username": name, "password": password})
    return person


def ask(people, question):
    """Answer `person METHOD path [JSON body]`. A zip gives its checksum, and other files lines."""
    name, method, path, *body = question.split(" ", 3)
    if method != "GET":
        return people[name].call(method, path, *map(json.loads, body))
    response = people[name].get(path).raise_for_status()
    if "content-disposition" not in response.headers:
        return response.json()
    if response.content.startswith(b"PK"):
        return hashlib.sha256(response.content).hexdigest()
    return [json.loads(line) if line[:1] == "{" else line for line in response.text.split("\n")]


def shaped_like(old, new):
    """Return `new` without the fields that `old` lacks, so that `==` allows new fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: shaped_like(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list):
        return [*map(shaped_like, old, new, strict=False), *new[len(old) :]]
    return new


def checks_in(histories):
    """Return `(sentence id, author)` for each known-answer check, which exports need not hold."""
    return {
        (history["id"], event["author"])
        for history in histories
        for event in history["events"]
        if event["kind"] == "check"
    }


def pinned(question, answer, checks):
    """Return the part of an answer that says what was stored. The rest may improve."""
    match re.fullmatch(r"projects/\d+/?(.*)", question.split(" ")[2])[1].split("/"):
        case ["sentences", _]:
            return answer | {"events": [_pinned_event(event) for event in answer["events"]]}
        case ["export?per_annotator=true"]:
            return [row for row in answer if row and (row["id"], row["annotator"]) not in checks]
        case ["imports"]:
            return _only(answer, "id title state files_kept created_by created_at")
        case ["models"]:  # the quick model retrains by itself
            main = [version for version in answer if version["tier"] == "main"]
            return _only(main, "number model sentences score is_served has_weights created_at")
        case ["predict"]:
            return _only(answer["spans"], "start end label")
        case ["review", "rounds"]:
            return _only(answer, "number name started_at")
        case ["progress"]:
            return _only([answer], "labelled skipped total")
        case ["queue"]:
            return {task["id"]: _pinned_task(task) for task in answer["sentences"]}
        case ["review", "queue" | "known-answers"]:
            return {case["id"] for case in answer["cases"]}
        case ["review", "feedback"]:
            return {change["id"]: change["spans"] for change in answer["changes"]}
    return answer


def _only(rows, fields):
    return [{field: row[field] for field in fields.split()} for row in rows]


def _pinned_event(event):
    """Whether a later fix "replaces" a decision or fix, and how a fix is shown, are not stored."""
    if event["kind"] not in ("decision", "fix"):
        return event
    spans = event["spans"] if event["kind"] == "decision" else None
    return event | {"standing": event["standing"] == "undone", "spans": spans}


def _pinned_task(task):
    """A requeued sentence has no note, and what it starts from is not stored."""
    return {"note": task["note"], "spans": task["spans"]} if task["note"] else {}
