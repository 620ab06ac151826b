import argparse
import sys
from dataclasses import asdict
from pathlib import Path

from nermodels.cli.reports import add_report_arguments, print_notes, write_report
from nermodels.formats import Report, read_records
from nermodels.messages import UserError
from nermodels.metrics.evaluation import evaluate
from nermodels.metrics.layer_scores import evaluate_layers
from nermodels.metrics.pairing import pair_predictions
from nermodels.metrics.text import evaluation_to_text, layer_score_to_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", type=Path, help="a labelled file")
    parser.add_argument("predicted", type=Path, help="predictions for the same texts")
    parser.add_argument(
        "--examples", type=int, default=5, metavar="N", help="errors shown of each kind (5)"
    )
    add_report_arguments(parser)


def run(args: argparse.Namespace) -> None:
    report = Report()
    gold, answers = (
        list(read_records(path, report=report)) for path in (args.gold, args.predicted)
    )
    print_notes(report)
    unlabelled = sum(record.markup is None for record in gold)
    if unlabelled == len(gold):
        raise UserError(
            f"{args.gold} has no labelled record. Give the gold file first.",
            f"{args.gold} 中没有已标注的记录。请把标准文件放在前面。",
        )
    if all(r.markup is None and r.model is None and not r.suggestions for r in answers):
        raise UserError(
            f"{args.predicted} holds texts but no predictions.",
            f"{args.predicted} 中只有文本，没有预测。",
        )
    if unlabelled:
        print(f"Left out {unlabelled:,} gold records that are not labelled.", file=sys.stderr)
    predicted = pair_predictions(gold, answers)
    evaluation = evaluate(gold, predicted, examples=args.examples)
    layers = evaluate_layers(gold, predicted)
    spans = [evaluation_to_text(evaluation)] if evaluation.by_label or not layers else []
    text = "\n\n".join([*spans, *map(layer_score_to_text, layers)])
    write_report(args, asdict(evaluation) | ({"layers": layers} if layers else {}), text)
