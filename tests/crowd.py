"""Annotators who work through the API as the editor does, sending each save until it is taken."""

import random
import threading
import time
from contextlib import suppress
from functools import partial
from uuid import uuid4

import httpx

#: Like the editor, each person holds this many sentences beyond the one on screen.
AHEAD = 4


def save_and_next(call, tasks, spans, save_id, layers=None):
    """Save the first of the tasks as the editor does, and return those that are held afterwards.

    `layers` are fields that replace the plain spans.
    """
    shown = tasks[1:2]
    body = {
        "save_id": str(save_id),
        "spans": [{key: span[key] for key in ("start", "end", "label")} for span in spans],
        "suggested": tasks[0]["suggestions"],
        "next": {"count": AHEAD, "exclude": [task["id"] for task in shown]},
        **(layers or {}),
    }
    return shown + call("PUT", f"sentences/{tasks[0]['id']}/annotation", body)["next"]["sentences"]


class Crowd:
    def __init__(self, people, project, *, pause):
        self.project, self.pause = project, pause
        #: `{save id: (sentence id, spans)}` for each acknowledged save.
        self.saved = {}
        #: For each save, the seconds until it was acknowledged and the next sentence had come.
        self.waits = []
        #: The status of each failed request, or 0 where there was no answer.
        self.failures = []
        self._stop = threading.Event()
        self._threads = [threading.Thread(target=self._work, args=[p], daemon=True) for p in people]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self._stop.set()
        for thread in self._threads:
            thread.join(120)

    def _send(self, person, method, path, body):
        for _ in range(1000):
            status = 0
            with suppress(httpx.TransportError):
                try:
                    return person.call(method, f"projects/{self.project['id']}/{path}", body)
                except httpx.HTTPStatusError as error:
                    status = error.response.status_code
            self.failures.append(status)
            time.sleep(0.1)
        raise TimeoutError("the site never came back")

    def _work(self, person):
        chance = random.Random(person.user["id"])
        label = self.project["labels"][0]["id"]
        call = partial(self._send, person)
        tasks = call("POST", "queue", {"count": AHEAD + 1})["sentences"]
        while tasks and not self._stop.wait(self.pause * chance.uniform(0.5, 1.5)):
            task, save_id = tasks[0], str(uuid4())
            spans = task["suggestions"] or [{"start": 0, "end": 2, "label": label}]
            started = time.perf_counter()
            tasks = save_and_next(call, tasks, spans, save_id)
            self.waits.append(time.perf_counter() - started)
            self.saved[save_id] = task["id"], [[s["start"], s["end"], s["label"]] for s in spans]
