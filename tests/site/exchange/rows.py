import json


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def span(start, end, label="symptom"):
    return {"start": start, "end": end, "label": label}
