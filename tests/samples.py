"""Made-up sentences from a few patterns, for tests that need a corpus that a model can learn."""

import random

SYMPTOMS = ["头痛", "咳嗽", "发热", "腹泻", "失眠", "胸闷", "耳鸣", "乏力", "恶心", "心悸"]
DRUGS = ["布洛芬", "阿莫西林", "奥美拉唑", "氯雷他定", "二甲双胍", "蒙脱石散"]
OPENINGS = ["我", "孩子", "母亲", "父亲", "家里老人"]


def sample_rows(count, *, first=0, labelled=True):
    """JSONL rows for the medical Q&A template. Each number gives another text."""
    rows = []
    for number in range(first, first + count):
        pick = random.Random(number).choice
        opening, symptom, drug = pick(OPENINGS), pick(SYMPTOMS), pick(DRUGS)
        text = f"{opening}最近总是{symptom}，吃了{number}次{drug}也没用。"
        spans = [
            {"start": (at := text.index(term)), "end": at + len(term), "label": label}
            for term, label in ((symptom, "symptom"), (drug, "treatment"))
        ]
        rows.append({"text": text, "spans": spans} if labelled else {"text": text})
    return rows
