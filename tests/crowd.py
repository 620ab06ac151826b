"""Annotators who work through the API as the editor does, sending each save until it is taken."""

import random
import threading
import time
from contextlib import suppress
from uuid import uuid4

import httpx

#: Like the editor, each person holds this many sentences beyond the one on screen.
AHEAD = 4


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
        tasks = self._send(person, "POST", "queue", {"count": AHEAD + 1})["sentences"]
        while tasks and not self._stop.wait(self.pause * chance.uniform(0.5, 1.5)):
            task, save_id = tasks[0], str(uuid4())
            spans = [[s["start"], s["end"], s["label"]] for s in task["suggestions"]]
            spans = spans or [[0, 2, label]]
            body = {
                "save_id": save_id,
                "spans": [{"start": a, "end": b, "label": pk} for a, b, pk in spans],
                "suggested": task["suggestions"],
            }
            started = time.perf_counter()
            self._send(person, "PUT", f"sentences/{task['id']}/annotation", body)
            self.saved[save_id] = task["id"], spans
            shown = tasks[1:2]
            wanted = {"count": AHEAD, "exclude": [each["id"] for each in shown]}
            tasks = shown + self._send(person, "POST", "queue", wanted)["sentences"]
            self.waits.append(time.perf_counter() - started)
