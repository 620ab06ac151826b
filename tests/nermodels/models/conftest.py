"""A made-up corpus that any working model learns in seconds, and tiny models trained on it."""

import random
from dataclasses import replace
from functools import cache

import pytest

import nermodels
from nermodels.markup import Markup
from nermodels.records import Record
from nermodels.spans import Span
from nermodels.taggers.neural_configs import NEURAL_CONFIGS
from tests.encoders import write_encoder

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
    return Record(text, Markup(spans))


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
    text = "".join(record.text for record in corpus)
    return str(write_encoder(tmp_path_factory.mktemp("encoder"), text))


@pytest.fixture(scope="package", autouse=True)
def tiny_configs():
    with pytest.MonkeyPatch.context() as patch:
        for name, config in NEURAL_CONFIGS.items():
            patch.setitem(NEURAL_CONFIGS, name, replace(config, hidden=24, epochs=3, rate=0.02))
        yield


@pytest.fixture(scope="package")
def trained(corpus, encoder, tiny_configs):
    @cache
    def train(name):
        texts = [record.text for record in corpus]
        return nermodels.train(name, corpus, unlabelled=texts, terms=["黄芪"], encoder=encoder)

    return train
