import json


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def span(start, end, label="symptom"):
    return {"start": start, "end": end, "label": label}


#: `tests.site.layers.FULL`, as JSONL has it.
LAYERED_ROW = {
    "text": "无头痛，服布洛芬",
    "spans": [
        span(1, 2, "body_part"),
        span(1, 3) | {"attributes": {"status": "absent"}, "codes": ["R51"]},
        span(5, 8, "treatment"),
    ],
    "relations": [{"head": 2, "tail": 1, "label": "treats"}],
    "categories": ["therapy"],
}
