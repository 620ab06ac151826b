"""Run by `make` with a released commit's `nermodels`: `make_models.py CORPUS OUTPUT_FOLDER`."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import torch
from transformers import BertConfig, BertModel, BertTokenizer

import nermodels
from nermodels.formats import read_records
from nermodels.taggers.recipes import RECIPES

UNSEEN = ["发热三天，查了血常规，吃氨氯地平。", "😀𬌗 X RAY：慢性胃炎？", "", "牙疼，做针灸。" * 40]


def save_random_encoder(texts, folder):
    characters = sorted(set("".join(texts).lower()) - {" "})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    BertTokenizer({token: row for row, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
    model = BertModel(BertConfig(vocab_size=len(tokens), num_hidden_layers=1, **sizes))
    torch.nn.init.normal_(model.get_input_embeddings().weight)  # louder than the positions
    model.save_pretrained(folder)


def main(corpus, output):
    records = list(read_records(corpus))
    texts = [record.text for record in records]
    save_random_encoder(texts, "encoder")  # a relative name, since the model records it
    for name, recipe in RECIPES.items():
        RECIPES[name] = replace(recipe, hidden=16, epochs=30, rate=0.02)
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
