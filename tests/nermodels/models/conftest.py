"""A made-up corpus that any working model learns in seconds, and tiny models trained on it."""

import random
from dataclasses import replace
from functools import cache

import pytest

import nermodels
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.taggers.recipes import RECIPES

TERMS = {
    "symptom": ["头痛", "咳嗽", "发热", "胸闷气短", "痒", "back pain"],
    "herb": ["黄芪", "当归", "甘草", "炙麻黄", "ginseng"],
    "test": ["CT", "B超", "血常规"],
}
FRAMES = [
    ["患者", "symptom", "三天。"],
    ["近来", "symptom", "symptom", "，做了", "test", "。"],
    ["方用", "herb", "、", "herb", "各10克"],
    ["symptom", "可以吃", "herb", "吗？"],
    ["建议查", "test", "，注意休息"],
    ["谢谢医生，祝您健康！"],
]


def sentence(chance):
    text, spans = "第" + "一二三四五六七八九"[chance.randrange(9)] + "诊：", []
    for part in chance.choice(FRAMES):
        word = chance.choice(TERMS[part]) if part in TERMS else part
        if part in TERMS:
            text += " " * (text[-1].isascii() and word.isascii())
            spans.append(Span(len(text), len(text) + len(word), part))
        text += word
    return Record(text, spans)


@pytest.fixture(scope="session")
def corpus():
    chance = random.Random(0)
    return [sentence(chance) for _ in range(120)]


@pytest.fixture(scope="session")
def unseen():
    chance = random.Random(1)
    return [sentence(chance) for _ in range(40)]


@pytest.fixture(scope="session")
def encoder(corpus, tmp_path_factory):
    """A folder with a BERT of random weights."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    characters = sorted({each for record in corpus for each in record.text.lower()} - {" "})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    tokens += [f"##{each}" for each in characters if each.isascii()]
    folder = tmp_path_factory.mktemp("encoder")
    BertTokenizer({token: row for row, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
    model = BertModel(BertConfig(vocab_size=len(tokens), num_hidden_layers=1, **sizes))
    torch.nn.init.normal_(model.get_input_embeddings().weight)  # louder than the positions
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="package", autouse=True)
def tiny_recipes():
    with pytest.MonkeyPatch.context() as patch:
        for name, recipe in RECIPES.items():
            patch.setitem(RECIPES, name, replace(recipe, hidden=24, epochs=3, rate=0.02))
        yield


@pytest.fixture(scope="package")
def trained(corpus, encoder, tiny_recipes):
    @cache
    def train(name):
        texts = [record.text for record in corpus]
        return nermodels.train(name, corpus, unlabelled=texts, terms=["黄芪"], encoder=encoder)

    return train
