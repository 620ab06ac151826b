"""Reads an upload to its end, and works out what importing it would do. It stores nothing."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from annotator.bulk import batched
from annotator.exchange.importing.choices import Choices
from annotator.exchange.importing.differences import Differences
from annotator.exchange.importing.drafts import Draft, Part, Spans, to_drafts
from annotator.exchange.importing.gaps import Gaps
from annotator.exchange.importing.keys import describe_keys
from annotator.exchange.importing.labels import LabelMapping
from annotator.exchange.importing.matching import Stored, carried
from annotator.exchange.importing.origins import Origin, origins_of, yedda_originals
from annotator.exchange.importing.spool import Spool
from annotator.exchange.importing.threads import KnownThreads, Thread, thread_of
from annotator.exchange.models import Upload
from annotator.exchange.notes import notes_of
from annotator.exchange.uploads import sources_of
from annotator.labelling.intake import Repeat
from annotator.labelling.models import Annotation
from annotator.projects.label_set import LabelSet
from nermodels.cleaning import clean, strip_html
from nermodels.formats import Report
from nermodels.formats.reading import read_source, recognise
from nermodels.formats.report import Kind, Place
from nermodels.formats.source import Located, Source
from nermodels.records import Record
from nermodels.spans import Suggestion

COUNTS = (
    "records", "documents", "sentences", "labelled", "spans", "suggested", "added_to_known",
    "differing", "known", "with_html",
)  # fmt: skip
SAMPLES = 4
FILES_LISTED = 60
_SAMPLE_LENGTH = 160


class Survey:
    def __init__(self, upload: Upload, spool: Spool) -> None:
        self.upload, self.choices, self.spool = upload, Choices(**upload.choices), spool
        self.labels = LabelSet(upload.project)
        self.report = Report()
        self.mapping = LabelMapping(self.labels, self.choices, self.report)
        self.gaps = Gaps(self.labels, self.mapping)
        self.counts = Counter(dict.fromkeys(COUNTS, 0))
        self.files: list[dict[str, Any]] = []
        self.file_count = 0
        self.samples: list[dict[str, Any]] = []
        self.repeated: dict[int, Repeat] = {}
        #: Work on sentences that it has, by their ids: spans, unknown labels, `repeats`, `place`.
        #: A repeat is stored too, to take the original's place if that is undone.
        self.annotations: dict[tuple[int, str], tuple[Spans, Sequence[str], str, int | None]] = {}
        self.suggestions: dict[int, Spans] = {}
        self._stored = Stored(upload.project, self.labels)
        self._threads = KnownThreads(upload.project)
        self._differences = Differences(self.mapping)
        accounts = upload.project.author_set.exclude(user=None)
        self._accounts = set(accounts.values_list("name", flat=True))

    def run(self, on_progress: Callable[[float], object]) -> None:
        authors = set(self.upload.project.author_set.values_list("name", flat=True))
        with sources_of(self.upload, self.choices.read_options(), self.report) as sources:
            originals = yedda_originals(sources)  # last, to add only what their copies lack
            sources = sorted(sources, key=lambda source: source.name in originals)
            origins = origins_of(sources, self.upload.title, self.choices, authors)
            self.file_count = len(sources)
            done, total = 0, sum(source.size for source in sources) or 1
            for source, origin in zip(sources, origins, strict=True):
                before = self.counts["records"]
                try:
                    for _ in self._take_file(source, origin):
                        on_progress((done + source.bytes_read) / total)
                except BaseException:
                    self._describe(source, origin, None)  # so that the user can put it right
                    raise
                if len(self.files) < FILES_LISTED:
                    self._describe(source, origin, self.counts["records"] - before)
                done += source.size
        self.counts["differing"] += len(self._differences.stored)
        self.gaps.check()

    def _take_file(self, source: Source, origin: Origin) -> Iterator[None]:
        # The nth copy of a text by one author in this file is the nth that is known, if any is.
        copies: dict[str, dict[int, int]] = {}
        # A YEDDA file's unfinished lines stay whole, to match a colleague's finished ones.
        drafts = to_drafts(self._records(source), origin, keep_whole=recognise(source) == "yedda")
        for batch in batched(drafts):
            stored = self._stored.matches([draft for _, draft in batch])
            threads = [
                None if stored.get(draft.digest) else thread_of(draft.parts) for _, draft in batch
            ]
            self._threads.look_up(filter(None, threads))
            for (place, draft), thread in zip(batch, threads, strict=True):
                known = [*stored.get(draft.digest, ()), *self.spool.matches(draft.digest)]
                if self._is_absorbed(draft, known, place, origin, copies):
                    continue
                if thread:
                    self._leave_out_known_answers(draft, thread, place)
                if draft.parts:
                    self._add(draft)
            yield
        for name, key in source.label_keys.items():
            self.mapping.ask_for_key(name, key, source.place())

    def _records(self, source: Source) -> Iterator[Located]:
        choices, report, apply = self.choices, self.report, self.mapping.apply
        shown = 0
        for place, record in read_source(source):
            self.counts["records"] += 1
            if record.spans is not None and choices.mode == "suggestions":
                record.suggestions = [Suggestion(*s) for s in record.spans] or record.suggestions
                record.spans, record.model = None, ""
            clean(record, place, report, markup=choices.strip_html, numbers=choices.mask_numbers)
            if not record.text.strip():
                report.note(Kind.NO_TEXT, place)
                continue
            if record.unknown_labels and record.spans is not None:
                self.gaps.meet(record.unknown_labels, place)
            if record.spans:
                record.spans = apply(record.spans, place)
            if record.suggestions:
                record.suggestions = apply(record.suggestions, place)
            elif record.spans is None and not choices.strip_html:
                self.counts["with_html"] += strip_html(record.text) != record.text
            if shown < SAMPLES and len(self.samples) < SAMPLES * 10 and record.spans != []:
                shown += 1
                self._sample(place, record)
            yield place, record

    def _is_absorbed(
        self,
        draft: Draft,
        known: list[Draft],
        place: Place,
        origin: Origin,
        copies: dict[str, dict[int, int]],
    ) -> bool:
        """Give the draft's work to a known document with its text, if there is one to take it."""
        authors = draft.authors
        if known and not authors and draft.is_raw:
            self._note_known(place, is_stored=bool(known[0].parts[0].id))
            self._repeat(known[0], draft)
            return True
        copy = 0
        for author in authors:
            earlier = copies.setdefault(author, {}).get(draft.digest, 0)
            copies[author][draft.digest], copy = earlier + 1, max(copy, earlier)
        if known and draft.split and authors:  # a given split is kept record for record
            if any(other.split not in (draft.split, None) for other in known):
                self.report.note(Kind.SPLIT_OVERLAP, place)
            shape = draft.split, len(draft.parts)
            known = [other for other in known if (other.split, len(other.parts)) == shape]
        if copy >= len(known) or (parts := carried(draft, known[copy])) is None:
            return False
        pairs = list(zip(parts, known[copy].parts, strict=True))
        if not known[copy].parts[0].id and any(self._clash(new, old) for new, old in pairs):
            return False
        self._repeat(known[copy], draft)
        added = [self._merge(new, old, origin) for new, old in pairs]
        if not any(added):
            self._note_known(place, is_stored=bool(known[copy].parts[0].id))
        elif authors:
            self.report.note(Kind.RELABELLED, place)
        return True

    def _leave_out_known_answers(self, draft: Draft, thread: Thread, place: Place) -> None:
        found = self._threads.trim(draft, thread) if draft.is_raw else []
        self._threads.add(thread)
        for known, part in found:
            if known.document:
                self._claim(known.document, draft, known.sentences, part.meta)
                self._claim(known.document, draft, self._threads.questions[known.document], None)
        if found:
            self._note_known(place, is_stored=any(known.document for known, _ in found))

    def _merge(self, new: Part, old: Part, origin: Origin) -> bool:
        added = False
        for author, spans in new.annotations.items():
            anonymous = old.id and origin.is_anonymous and author == origin.author
            others = old.annotations if anonymous else [author]
            unknown = new.unknown.get(author, ())
            if alike := [name for name in others if self._same(old.annotations.get(name), spans)]:
                if old.id:  # an imported author is never the account of the same name
                    is_own = not anonymous and author not in self._accounts
                    repeats = Annotation.Repeats.OWN if is_own else Annotation.Repeats.ANY
                    places = filter(None, (self._stored.places.get((old.id, by)) for by in alike))
                    work = spans, unknown, repeats.value, min(places, default=None)
                    self.annotations.setdefault((old.id, author), work)
                continue
            added = True
            self.counts["added_to_known" if old.id or old.annotations else "labelled"] += 1
            if old.id:
                self.annotations[old.id, author] = spans, unknown, "", None
                self._differences.meet(old, new, author)
            else:
                self.counts["differing"] -= self._differences.in_new(old)
                old.annotations[author], old.unknown[author] = spans, unknown
                self.counts["differing"] += self._differences.in_new(old)
            self.counts["spans"] += len(spans)
        if new.suggestions and not self._same(old.suggestions, new.suggestions):
            added = True
            self.counts["suggested"] += bool(old.id) or not old.suggestions
            old.suggestions = new.suggestions
        if new.suggestions and old.id:
            self.suggestions[old.id] = new.suggestions
        return added

    def _same(self, first: Spans | None, second: Spans) -> bool:
        return first is not None and self.mapping.resolved(first) == self.mapping.resolved(second)

    def _clash(self, new: Part, old: Part) -> bool:
        """Whether one author labelled a text twice, differently. Both records are then kept."""
        return any(
            author in old.annotations and not self._same(old.annotations[author], spans)
            for author, spans in new.annotations.items()
        )

    def _repeat(self, known: Draft, draft: Draft) -> None:
        if not known.parts[0].id:
            return
        has_lines = any(part.meta for part in draft.parts)
        lines = [part.meta for part in (has_lines and carried(draft, known)) or ()]
        for part, meta in zip_longest(known.parts, lines):
            self._claim(self._stored.documents[part.id], draft, [part.id], meta)

    def _claim(
        self, document: int, draft: Draft, sentences: Sequence[int], meta: dict[str, Any] | None
    ) -> None:
        repeat = self.repeated.setdefault(
            document, Repeat(draft.name, draft.source, draft.meta, draft.split, {})
        )
        repeat.lines.update({pk: meta or repeat.lines.get(pk) for pk in sentences})

    def _note_known(self, place: Place, *, is_stored: bool) -> None:
        self.counts["known"] += 1
        self.report.note(Kind.KNOWN if is_stored else Kind.DUPLICATE, place)

    def _add(self, draft: Draft) -> None:
        counts = self.counts
        counts["documents"] += 1
        counts["sentences"] += len(draft.parts)
        for part in draft.parts:
            if part.annotations:
                counts["labelled"] += 1
                counts["added_to_known"] += len(part.annotations) - 1
                counts["differing"] += self._differences.in_new(part)
                counts["spans"] += sum(map(len, part.annotations.values()))
            if part.suggestions:
                counts["suggested"] += 1
        self.spool.add(draft)

    def _sample(self, place: Place, record: Record) -> None:
        text, suggested = record.text, record.spans is None
        shown = [
            {"start": start, "end": end, "label": label}
            for start, end, label, *_ in self.mapping.resolved(record.spans or record.suggestions)
            if end <= _SAMPLE_LENGTH
        ]
        text = text[:_SAMPLE_LENGTH] + "…" * (len(text) > _SAMPLE_LENGTH)
        sample = {"text": text, "spans": shown, "suggested": suggested, "place": place.message}
        self.samples.append(sample)

    def _describe(self, source: Source, origin: Origin, records: int | None) -> None:
        self.files.append(
            {
                "name": source.name,
                "format": source.format,
                "encoding": source.known_encoding,
                "records": records,
                "annotator": origin.author,
                "split": origin.split or "",
                "columns": source.columns,
                "question_columns": source.question_columns,
                "answer_columns": source.answer_columns,
            }
        )

    def summary(self) -> dict[str, Any]:
        mapping, new = self.mapping, self.mapping.new
        return {
            "counts": dict(self.counts),
            "files": self.files,
            "file_count": self.file_count,
            "labels": [
                {
                    "name": name,
                    "spans": mapping.counts[name],
                    "target": target,
                    "is_new": target in new,
                }
                for name, target in mapping.targets.items()
            ],
            "notes": notes_of(self.report),
            "samples": self.samples[:: -(-len(self.samples) // SAMPLES) or 1],
            "label_keys": describe_keys(self.labels.active, new, mapping.keys),
        }
