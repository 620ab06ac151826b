"""The stock fp32 Trainer and pipeline. Needs `pip install accelerate`."""

import argparse
import json
import time
from pathlib import Path
from typing import Any

import transformers

from benchmarks.corpora import load_corpus
from nermodels.metrics.counts import count_spans
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.taggers.neural_configs import ROBERTA
from nermodels.tags import spans_to_tags


class Clock(transformers.TrainerCallback):
    def __init__(self) -> None:
        self.saved: dict[int, float] = {}  # the CPU time at each step that was saved

    def on_save(self, args: Any, state: Any, control: Any, **more: Any) -> None:
        self.saved[state.global_step] = time.process_time()


def to_examples(records: list[Record], tokenizer: Any, tags: list[str]) -> list[dict[str, Any]]:
    examples = []
    for record in records:
        gold = spans_to_tags(record.spans or (), len(record.text))
        chunks = tokenizer(
            record.text,
            truncation=True,
            return_overflowing_tokens=True,
            return_offsets_mapping=True,
        )
        for ids, offsets in zip(chunks["input_ids"], chunks["offset_mapping"], strict=True):
            labels = [tags.index(gold[start]) if end else -100 for start, end in offsets]
            examples.append({"input_ids": ids, "labels": labels})
    return examples


def load_pipeline(folder: Path) -> Any:
    return transformers.pipeline(
        "token-classification", str(folder), aggregation_strategy="simple", stride=32
    )


def f1(pipeline: Any, records: list[Record]) -> float:
    found = (
        [Span(each["start"], each["end"], each["entity_group"]) for each in entities]
        for entities in pipeline([record.text for record in records])
    )
    return count_spans(records, found).f1 or 0.0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--encoder", default=ROBERTA)
    args = parser.parse_args()
    corpus = load_corpus("cmedqaner")
    labels = sorted({span.label for record in corpus.train for span in record.spans or ()})
    tags = ["O", *(f"{prefix}-{label}" for label in labels for prefix in "BI")]

    started = time.process_time()
    transformers.set_seed(0)
    tokenizer = transformers.AutoTokenizer.from_pretrained(args.encoder)
    model = transformers.AutoModelForTokenClassification.from_pretrained(
        args.encoder, id2label=dict(enumerate(tags))
    )
    # Grouping by length is the one change to the defaults. It spares the peer most of its padding.
    settings = transformers.TrainingArguments(
        args.output,
        train_sampling_strategy="group_by_length",
        save_only_model=True,
        save_strategy="epoch",
    )
    trainer = transformers.Trainer(
        model,
        settings,
        data_collator=transformers.DataCollatorForTokenClassification(tokenizer),
        train_dataset=to_examples(corpus.train, tokenizer, tags),
        processing_class=tokenizer,
    )
    trainer.add_callback(clock := Clock())
    trainer.train()

    epochs = [args.output / f"checkpoint-{step}" for step in clock.saved]
    dev = [f1(load_pipeline(folder), corpus.dev) for folder in epochs]
    seconds = [moment - started for moment in clock.saved.values()]
    best = epochs[dev.index(max(dev))].rename(args.output / "model-best")
    curve = list(zip(seconds, dev, strict=True))
    print(json.dumps({"test": f1(load_pipeline(best), corpus.test), "seconds_and_dev_f1": curve}))


if __name__ == "__main__":
    main()
