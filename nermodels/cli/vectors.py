import argparse
from pathlib import Path

from nermodels.cli.output import add_output_argument, open_output
from nermodels.cli.training_options import at_least, say
from nermodels.formats import read_records
from nermodels.messages import UserError
from nermodels.vectors import MOST_CHARACTERS, WIDTH, is_binary, train_vectors, write_vectors


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help=f"up to {MOST_CHARACTERS:,} characters")
    add("--width", type=int, choices=range(1, 1025), default=WIDTH, metavar="N", help=f"({WIDTH})")
    add("--seed", type=at_least(0), default=0, metavar="N")
    add_output_argument(parser)


def run(args: argparse.Namespace) -> None:
    with open_output(args.output) as stream:
        texts = (record.text for record in read_records(*args.files))
        vectors = train_vectors(texts, width=args.width, seed=args.seed)
        if not vectors.characters:
            raise UserError(
                "There is too little text: no character occurs five times.",
                "文本太少：没有任何字出现五次以上。",
            )
        write_vectors(vectors, stream, binary=is_binary(args.output) if args.output else False)
    say(f"Wrote vectors for {len(vectors.characters):,} characters.")
