"""The models that a worker keeps loaded, in a child process that it ends when they fall idle."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import msgspec

from annotator.learning.models import Version
from annotator.learning.processes.pipes import ModelProcess
from annotator.learning.versions import current_names
from annotator.learning.weights import scratch_folder, unpack
from annotator.projects.label_set import LabelSet
from nermodels.suggestions.proposals import Proposal, SuggestedSpan, suggestions_to_candidates
from nermodels.taggers.base import Prediction
from nermodels.taggers.windows import batch_by_characters

IDLE_SECONDS = 600
MAX_LOADED = 4
#: Small enough that someone trying the model never waits long behind a batch.
BATCH_CHARACTERS = 8000


def predict(
    version: Version,
    texts: Sequence[str],
    labels: LabelSet,
    between_batches: Callable[[], None] = lambda: None,
) -> Iterator[Prediction]:
    """Predict under the names that the labels have in `labels`."""
    names = current_names(version, labels)
    return (each.renamed(names) for each in _predict_as_trained(version, texts, between_batches))


def tag_text(version: Version, text: str) -> list[SuggestedSpan[int]]:
    labels = LabelSet(version.project)
    found = suggestions_to_candidates(next(predict(version, [text], labels)).spans)
    return Proposal(version.suggester_id, found).map_labels(labels.ids).as_suggestions()


@dataclass(frozen=True)
class VersionSuggester:
    """Proposes every span that a version thinks possible, under the label ids that it learnt."""

    version: Version
    between_batches: Callable[[], None]

    def propose(self, texts: Sequence[str]) -> Iterator[Proposal[int]]:
        suggester_id = self.version.suggester_id
        for prediction in _predict_as_trained(self.version, texts, self.between_batches):
            found = suggestions_to_candidates(prediction.candidates)
            yield Proposal(suggester_id, found).map_labels(self.version.labels)


def _predict_as_trained(
    version: Version, texts: Sequence[str], between_batches: Callable[[], None]
) -> Iterator[Prediction]:
    for batch in batch_by_characters(texts, BATCH_CHARACTERS):
        between_batches()
        yield from _cache.predict(version, batch)


class _ModelCache:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._child: ModelProcess | None = None
        self._loaded: list[str] = []  # the last one used comes last
        self._timer: threading.Timer | None = None

    def predict(self, version: Version, texts: Sequence[str]) -> list[Prediction]:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            try:
                child = self._process_with(version)
                child.send(key=version.weights, texts=texts)
                predictions = child.receive()["predictions"]
            except BaseException:
                self.clear()
                raise
            self._timer = threading.Timer(IDLE_SECONDS, self.clear)
            self._timer.daemon = True
            self._timer.start()
            return msgspec.convert(predictions, list[Prediction])

    def clear(self) -> None:
        with self._lock:
            if self._child:
                self._child.close()
            self._child, self._loaded = None, []

    def _process_with(self, version: Version) -> ModelProcess:
        """Start the process and load the version into it, unless that has been done."""
        if self._child is None or self._child.process.poll() is not None:
            self.clear()
            self._child = ModelProcess("predictor")
        others = [key for key in self._loaded if key != version.weights]
        if version.weights not in self._loaded:
            others = others[1 - MAX_LOADED :]
            with scratch_folder() as folder:
                unpack(version, folder)
                self._child.send(key=version.weights, folder=str(folder), keep=others)
                self._child.receive()
        self._loaded = [*others, version.weights]
        return self._child


_cache = _ModelCache()
