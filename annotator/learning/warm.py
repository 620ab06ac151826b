"""The models that a worker keeps loaded, in a child process that it ends when they fall idle."""

import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from annotator.learning.models import Version
from annotator.learning.processes.pipes import Child
from annotator.learning.versions import current_names
from annotator.learning.weights import scratch, unpack
from annotator.projects.label_set import LabelSet
from nermodels.spans import Suggestion
from nermodels.taggers.base import Prediction
from nermodels.taggers.windows import batched

IDLE_SECONDS = 600
MOST_LOADED = 4
#: Small enough that someone trying the model never waits long behind a batch.
BATCH_CHARACTERS = 8000


def predict(
    version: Version,
    texts: Sequence[str],
    labels: LabelSet | None,
    between_batches: Callable[[], None] = lambda: None,
) -> Iterator[Prediction]:
    """Predict under the names in `labels` or, given None, those that the version learnt."""
    names = current_names(version, labels) if labels else None
    source = f"{version.model} v{version.number}"

    def credited(rows: list[list[Any]]) -> list[Suggestion]:
        return [Suggestion(a, b, label, confidence, source) for a, b, label, confidence, _ in rows]

    for batch in batched(texts, BATCH_CHARACTERS):
        between_batches()
        for spans, uncertainty, candidates in _shelf.ask(version, batch):
            prediction = Prediction(credited(spans), uncertainty, credited(candidates))
            yield prediction if names is None else prediction.renamed(names)


class _Shelf:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._child: Child | None = None
        self._loaded: list[str] = []  # the last one used comes last
        self._timer: threading.Timer | None = None

    def ask(self, version: Version, texts: Sequence[str]) -> Any:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            try:
                child = self._holding(version)
                child.send(key=version.weights, texts=texts)
                predictions = child.receive()["predictions"]
            except BaseException:
                self.clear()
                raise
            self._timer = threading.Timer(IDLE_SECONDS, self.clear)
            self._timer.daemon = True
            self._timer.start()
            return predictions

    def clear(self) -> None:
        with self._lock:
            if self._child:
                self._child.close()
            self._child, self._loaded = None, []

    def _holding(self, version: Version) -> Child:
        if self._child is None or self._child.process.poll() is not None:
            self.clear()
            self._child = Child("predictor")
        others = [key for key in self._loaded if key != version.weights]
        if version.weights not in self._loaded:
            others = others[1 - MOST_LOADED :]
            with scratch() as folder:
                unpack(version, folder)
                self._child.send(key=version.weights, folder=str(folder), keep=others)
                self._child.receive()
        self._loaded = [*others, version.weights]
        return self._child


_shelf = _Shelf()
