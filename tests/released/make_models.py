"""Run by `make` with a released commit's `nermodels`: `make_models.py CORPUS OUTPUT_FOLDER`.

The encoder is the working directory's `encoder` folder, since a model records the path as given.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import nermodels
from nermodels.formats import read_records
from nermodels.taggers.neural_configs import NEURAL_CONFIGS

UNSEEN = ["发热三天，查了血常规，吃氨氯地平。", "😀𬌗 X RAY：慢性胃炎？", "", "牙疼，做针灸。" * 40]


def main(corpus, output):
    records = list(read_records(corpus))
    texts = [record.text for record in records]
    for name, config in NEURAL_CONFIGS.items():
        NEURAL_CONFIGS[name] = replace(config, hidden=16, epochs=30, rate=0.02)
    predictions = {}
    for name in ("crf", "bilstm-att-crf", "roberta-c"):
        options = {"unlabelled": texts, "terms": ["针灸"], "encoder": "encoder"}
        nermodels.train(name, records, **options).save(output / name)
        tagger = nermodels.load(output / name)
        predictions[name] = {
            text: [[s.start, s.end, s.label, s.confidence] for s in tagger.tag(text)]
            for text in texts + UNSEEN
        }
    content = json.dumps(predictions, ensure_ascii=False)
    (output / "predictions.json").write_text(content + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
