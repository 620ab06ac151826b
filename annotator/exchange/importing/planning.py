"""Reading an upload to its end, to work out what importing it would do. Nothing is stored."""

from collections.abc import Callable, Iterator

from annotator.bulk import batched
from annotator.exchange.importing.documents import records_to_documents
from annotator.exchange.importing.duplicates import Deduplicator
from annotator.exchange.importing.file_defaults import (
    FileDefaults,
    defaults_of_files,
    yedda_originals,
)
from annotator.exchange.importing.plan import ImportPlan
from annotator.exchange.importing.summary import FILES_LISTED, describe_file
from annotator.exchange.uploads import sources_of
from annotator.terminology.codes import terminology_of, unknown_codes
from nermodels.cleaning import clean, strip_html
from nermodels.formats.reading import read_source, recognise
from nermodels.formats.report import Kind
from nermodels.formats.source import Located, Source
from nermodels.messages import Message
from nermodels.spans import Suggestion


def fill_plan(plan: ImportPlan, on_progress: Callable[[float], object]) -> None:
    """After a `UserError`, the plan still describes all that was read before the fault."""
    upload, counts = plan.upload, plan.counts
    authors = set(upload.project.author_set.values_list("name", flat=True))
    deduplicator = Deduplicator(plan)
    with sources_of(upload, plan.choices.read_options(), plan.report) as sources:
        originals = yedda_originals(sources)  # read last, to add only what their copies lack
        sources = sorted(sources, key=lambda s: (s.name in originals, not _is_configuration(s)))
        all_defaults = defaults_of_files(sources, upload.title, plan.choices, authors)
        plan.file_count = len(sources)
        bytes_done, total_bytes = 0, sum(source.size for source in sources) or 1
        for source, defaults in zip(sources, all_defaults, strict=True):
            records_before = counts["records"]
            deduplicator.start_file(defaults)
            try:
                # A YEDDA file's unfinished lines stay whole, to match a colleague's finished ones.
                keep_whole = recognise(source) == "yedda"
                records = _prepared_records(source, defaults, plan)
                for batch in batched(
                    records_to_documents(records, defaults, keep_whole=keep_whole)
                ):
                    deduplicator.add(batch)
                    on_progress((bytes_done + source.bytes_read) / total_bytes)
                _end_file(source, plan)
            except BaseException:
                # The page lists the faulty file, so that the user can change how it is read.
                plan.files.append(describe_file(source, defaults, None))
                raise
            if len(plan.files) < FILES_LISTED:
                records_read = counts["records"] - records_before
                plan.files.append(describe_file(source, defaults, records_read))
            bytes_done += source.size
    _note_unknown_codes(plan)


def _note_unknown_codes(plan: ImportPlan) -> None:
    project, schema = plan.upload.project, plan.schema
    if schema.codes and terminology_of(project):
        unknown = unknown_codes(project, schema.codes)
        for code in filter(unknown.__contains__, schema.codes):
            place, count = schema.code_places[code], schema.codes[code]
            plan.report.note(Kind.UNKNOWN_CODE, place, count, Message(code, code))


def _is_configuration(source: Source) -> bool:
    """brat's is read first, so that new labels come in its order."""
    return source.name.endswith("annotation.conf")


def _end_file(source: Source, plan: ImportPlan) -> None:
    place, choices = source.place(), plan.choices
    for name, key in source.label_keys.items():
        plan.mapping.request_key(name, key, place)
    plan.schema.declare(source.schema, place, creates=choices.create_labels)
    plan.unknown_labels.end_file(source.format)


def _prepared_records(
    source: Source, defaults: FileDefaults, plan: ImportPlan
) -> Iterator[Located]:
    """A file's records, cleaned and with the project's labels. The first few become samples."""
    choices, report, mapping, counts = plan.choices, plan.report, plan.mapping, plan.counts
    plan.samples.start_file()
    for place, record in read_source(source):
        counts["records"] += 1
        if record.markup is not None and choices.mode == "suggestions":
            from_spans = [Suggestion(s.start, s.end, s.label) for s in record.markup.spans]
            record.suggestions = from_spans or record.suggestions
            record.markup, record.model = None, ""
        clean(record, place, report, html=choices.strip_html, numbers=choices.mask_numbers)
        if not record.text.strip():
            report.note(Kind.NO_TEXT, place)
            continue
        if record.markup is not None:
            record.markup = markup = mapping.apply(record.markup, place)
            author = defaults.author_of(record)
            plan.unknown_labels.add(author, markup, record.unknown_labels, place)
            if mapping.has_layers:
                plan.schema.add(markup, place)
        if record.suggestions:
            record.suggestions = mapping.apply_to_suggestions(record.suggestions, place)
        elif record.markup is None and not choices.strip_html:
            counts["with_html"] += strip_html(record.text) != record.text
        plan.samples.offer(record, place)
        yield place, record
