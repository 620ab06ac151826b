import argparse
from dataclasses import replace

import nermodels
from nermodels.cli.output import add_output_argument, open_output
from nermodels.cli.reports import print_notes
from nermodels.formats import Report, read_records, write_records
from nermodels.formats.jsonl import dump_line
from nermodels.quality.inconsistencies import find_code_conflicts, find_inconsistencies
from nermodels.quality.suspects import Suspect, find_suspects
from nermodels.records import Record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a labelled corpus")
    parser.add_argument("--model", default="crf", choices=nermodels.MODELS, metavar="NAME")
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument(
        "--strings", action="store_true", help="list strings with varying labels or codes instead"
    )
    add_output_argument(parser)


def run(args: argparse.Namespace) -> None:
    report = Report()
    records = list(read_records(*args.files, report=report))
    print_notes(report)
    with open_output(args.output) as stream:
        if args.strings:
            for each in find_inconsistencies([r for r in records if r.markup is not None]):
                uses = [{"label": label, "count": count} for label, count in each.uses.items()]
                stream.write(dump_line({"term": each.term, "uses": uses}))
            for conflict in find_code_conflicts(records):
                coded = [{"codes": sorted(codes), "count": n} for codes, n in conflict.uses.items()]
                stream.write(dump_line({"term": conflict.term, "uses": coded}))
        else:
            suspects = find_suspects(records, model=args.model, seed=args.seed)
            write_records((_explained(records[s.position], s) for s in suspects), stream, "jsonl")


def _explained(record: Record, suspect: Suspect) -> Record:
    fix = {
        name: [
            {"start": s.start, "end": s.end, "label": s.label, "text": record.text[s.start : s.end]}
            for s in spans
        ]
        for name, spans in (("remove", suspect.remove), ("add", suspect.add))
    }
    found = {"record": suspect.position + 1, "suspicion": round(suspect.score, 4), "fix": fix}
    return replace(record, meta=record.meta | found)
