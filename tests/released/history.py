"""The work that a released commit is given to store, done through its API and commands.

A model wrote these sentences and labelled them. `[头痛|symptom]` marks a span.
"""

import json
import re
from uuid import uuid4

from tests.livesite import wait_for

MARK = re.compile(r"\[(.+?)\|(\w+)\]")

ACCEPTED = [
    "最近头晕，夜里失眠，量了[血压|examination]不高。",
    "[颈椎病|disease]会引起头晕和失眠吗？",
    "起床时头晕，[耳朵|body_part]里嗡嗡响。",
    "失眠半年，吃过[褪黑素|drug]。",
    "[感冒|disease]好了以后还是乏力。",
    "医生让我多[休息|treatment]，再做[理疗|treatment]。",
    "[休息|treatment]以后[心慌|symptom]就好了。",
    "口渴又多尿，要查[血糖|examination]吗？",
    "[嗓子|body_part]发干，咳嗽，含了[润喉片|drug]。",
    "[左膝|body_part]上楼时[酸痛|symptom]，贴了[膏药|drug]。",
    "[高血压|disease]三年，一直吃[氨氯地平|drug]。",
    "孩子[发热|symptom]两天，[血常规|examination]正常。",
    "[胃镜|examination]说是[慢性胃炎|disease]。",
    "😀𬌗面不平，[牙疼|symptom]，拍了 [X ray|examination]。",
    "谢谢医生，我明白了。",
    "[腰|body_part]扭了，做[针灸|treatment]有用吗？",
]
HELD_OUT = [
    "老人[发热|symptom]，查了[血常规|examination]。",
    "[高血压|disease]可以做[针灸|treatment]吗？",
]
UNLABELLED = [
    "这一句先放一放。",
    "饭后腹胀，偶尔反酸。",
    "脚踝肿了，要拍片吗？",
    "鼻炎犯了，一直打喷嚏。",
    "偏头痛发作时想吐。",
    "手上起了湿疹，很痒。",
    "眼睛干涩，滴了人工泪液。",
    "吃了海鲜以后腹泻。",
    "体检发现脂肪肝。",
    "胸闷气短，做了心电图。",
    "肩膀抬不起来。",
    "贫血的人容易怕冷吗？",
    "痛风能不能喝豆浆？",
    "早上起来手指发僵。",
    "拔牙以后多久能吃饭？",
]
THREADS = (
    "question,answer,department\n"
    "宝宝夜里哭闹。是肠绞痛吗？,可以先拍嗝。哭得厉害就去医院。,儿科\n"
    "伤口有点红。,每天用碘伏消毒。,外科\n"
)
JANUARY = "question,month\n冬天皮肤干裂怎么办？,1\n冻疮每年都复发。,1\n"
FEBRUARY = "花粉过敏要提前吃药吗？,2\n"


def parse(marked):
    """Return the plain text, and its spans with label names."""
    spans = []
    while mark := MARK.search(marked):
        spans.append({"start": mark.start(), "end": mark.start() + len(mark[1]), "label": mark[2]})
        marked = marked[: mark.start()] + mark[1] + marked[mark.end() :]
    return marked, spans


def labelled_rows(sentences):
    return [dict(zip(("text", "spans"), parse(marked), strict=True)) for marked in sentences]


class Project:
    """A project's actions, with sentences named by their text and labels by their name."""

    def __init__(self, site, name):
        self.site, self.name = site, name
        self.id = site.admin.call("POST", "projects", {"name": name, "template": "medical-qa"})[
            "id"
        ]
        self.call("PATCH", "", {"order": "file", "overlap_people": 1, "check_share": 0})
        self.call("PATCH", "learning", {"model": "crf", "schedule": "manual"})

    def call(self, method, path, body=None, *, by=None, **options):
        path = f"projects/{self.id}/{path}".rstrip("/")
        return (by or self.site.admin).call(method, path, body, **options)

    def wait(self):
        """Wait until every job has succeeded."""
        wait_for(lambda: all(job["finished_at"] for job in self.call("GET", "jobs?limit=200")))
        assert {job["state"] for job in self.call("GET", "jobs?limit=200")} <= {"done"}

    def load(self, content, name, **choices):
        """Import, and return the upload's id."""
        self.site.admin.load(self.id, content, name, **{"split": "train"} | choices)
        return self.call("GET", "imports")[0]["id"]

    def label(self, name):
        return next(each["id"] for each in self.call("GET", "")["labels"] if each["name"] == name)

    def sentence(self, marked):
        text = parse(marked)[0]
        found = self.call("GET", "sentences", params={"text": text})["sentences"]
        (sentence_id,) = [each["id"] for each in found if each["text"] == text]
        return sentence_id

    def spans(self, marked):
        return [span | {"label": self.label(span["label"])} for span in parse(marked)[1]]

    def save(self, person, marked, **fields):
        """Save or revise."""
        path = f"sentences/{self.sentence(marked)}/annotation"
        own = self.call("GET", "my-work?limit=200", by=person)
        if any(each["text"] == parse(marked)[0] for each in own):
            fields["base"] = self.call("GET", path, by=person)["save_id"]
        body = {"spans": self.spans(marked), "save_id": str(uuid4()), "seconds": 4.5, **fields}
        self.call("PUT", path, body, by=person)

    def skip(self, person, text):
        self.call("POST", f"sentences/{self.sentence(text)}/skip", by=person)

    def comment(self, person, text, words, *, is_flag):
        body = {"text": words, "is_flag": is_flag}
        self.call("POST", f"sentences/{self.sentence(text)}/comments", body, by=person)

    def decide(self, reviewer, marked, **fields):
        path = f"review/cases/{self.sentence(marked)}"
        body = {"spans": self.spans(marked), "revision": self.call("GET", path)["revision"]}
        return self.call("POST", path, body | fields, by=reviewer)["id"]

    def send_back(self, reviewer, text, note):
        path = f"review/cases/{self.sentence(text)}"
        authors = [answer["author"] for answer in self.call("GET", path)["answers"]]
        self.call("POST", f"{path}/send-back", {"authors": authors, "note": note}, by=reviewer)

    def fix(self, reviewer, term, label):
        revision = self.call("GET", "review/terms/uses", params={"term": term})["revision"]
        body = {"term": term, "label": label and self.label(label), "revision": revision}
        return self.call("POST", "review/fixes", body, by=reviewer)["id"]

    def change_label(self, name, action, body=None):
        self.call("POST", f"labels/{self.label(name)}/{action}", body)
        self.wait()


def work_on(site):
    """Fill a new site. Return its projects, and its people by name."""
    main = Project(site, "问答")
    people = {"admin": site.admin}
    for name in ("manager", "reviewer", "annotator-a", "annotator-b", "annotator-c"):
        people[name] = site.invite(main.id, name, name.partition("-")[0])
    _, manager, reviewer, a, b, c = people.values()
    main.call("POST", "labels", {"name": "drug", "name_zh": "药物", "examples": ["阿司匹林"]})
    _import_files(main, a)
    main.call("POST", "queue", {"count": 1}, by=c)
    main.skip(c, "这一句先放一放。")
    _label_and_review(main, reviewer, a, b)
    _second_round(main, manager, reviewer, a, b)
    _fix_terms(main, reviewer)
    _train(main)
    _change_labels(main, reviewer)
    _hand_out_work(main, manager, a, b, c)
    main.call("POST", "releases", {"name": "v1", "format": "jsonl", "meta": ["department"]})
    main.wait()
    return [main, _review_turned_on_later(site, reviewer, a)], people


def _import_files(project, annotator):
    project.load("\n".join(UNLABELLED).encode(), "questions.txt")
    accepted = [
        row | {"id": f"q{number}", "meta": {"department": "内科", "visit": number}}
        for number, row in enumerate(labelled_rows(ACCEPTED), 1)
    ]
    project.load(accepted, "accepted.jsonl", source="门诊")
    held_out = project.site.folder / "held-out.jsonl"
    held_out.write_text("\n".join(map(json.dumps, labelled_rows(HELD_OUT))), encoding="utf-8")
    project.site.command("import", project.name, held_out, "--split", "test")
    project.load(THREADS.encode(), "threads.csv")

    agreed = "[哮喘|disease]要随身带药。"
    for name, differing in {
        "model-a": "[便秘|symptom]一周了。",
        "model-b": "[便秘|disease]一周了。",
    }.items():
        rows = labelled_rows([agreed, differing])
        project.load(rows, f"{name}.jsonl", mode="annotations", annotator=name)
    suggested = ["[甲亢|disease]会让人[消瘦|symptom]。", "[痛风|disease]能不能喝豆浆？"]
    project.load(labelled_rows(suggested), "suggested.jsonl", mode="suggestions")

    project.load(JANUARY.encode(), "jan.csv")
    project.load((JANUARY + FEBRUARY).encode(), "jan-feb.csv")
    mistake = project.load("晒伤以后脱皮。\n这一句导错了。".encode(), "mistake.txt")
    project.save(annotator, "[晒伤|disease]以后[脱皮|symptom]。")  # so its document is kept
    project.call("POST", f"imports/{mistake}/undo")
    project.wait()


def _label_and_review(project, reviewer, a, b):
    shown = project.spans("饭后[腹胀|symptom]，偶尔反酸。")[0] | {
        "confidence": 0.8,
        "source": "crf",
    }
    project.save(a, "饭后[腹胀|symptom]，偶尔反酸。", suggested=[shown])
    for person in (a, b):
        project.save(person, "饭后[腹胀|symptom]，偶尔[反酸|symptom]。")

    project.save(a, "[脚踝|body_part]肿了，要[拍片|examination]吗？")
    project.save(b, "[脚踝肿|symptom]了，要[拍片|examination]吗？")

    project.save(a, "[鼻炎|disease]犯了，一直[打喷嚏|symptom]。")
    project.save(b, "[鼻炎|symptom]犯了，一直打喷嚏。")
    example = "[鼻炎|disease]犯了，一直[打喷嚏|symptom]。"
    project.decide(reviewer, example, comment="鼻炎是病名。", as_example=True)

    project.save(a, "偏[头痛|symptom]发作时想吐。")
    project.decide(reviewer, "[偏头痛|disease]发作时想吐。", comment="标最长的名称。")

    project.save(b, "手上起了[湿疹|disease]，很[痒|symptom]。")
    mistake = project.decide(reviewer, "手上起了[湿疹|symptom]，很痒。", comment="看错了。")
    project.call("DELETE", f"review/decisions/{mistake}", by=reviewer)

    project.save(a, "[眼睛|body_part]干涩，滴了[人工泪液|drug]。")
    project.comment(a, "眼睛干涩，滴了人工泪液。", "干涩算症状吗？", is_flag=True)
    project.save(b, "吃了海鲜以后[腹泻|symptom]。")
    project.comment(b, "吃了海鲜以后腹泻。", "海鲜要标吗？", is_flag=True)
    project.comment(reviewer, "吃了海鲜以后腹泻。", "食物不标。", is_flag=False)
    cleared = project.sentence("吃了海鲜以后腹泻。")
    project.call("DELETE", f"review/cases/{cleared}/flags", by=reviewer)


def _second_round(project, manager, reviewer, a, b):
    guidelines = project.call("GET", "")["guidelines"] + "\n\n体检也算检查。"
    project.call("PATCH", "", {"guidelines": guidelines}, by=manager)
    project.call("POST", "review/rounds", {"name": "第二轮"}, by=manager)

    project.save(a, "体检发现[脂肪肝|disease]。")
    project.send_back(reviewer, "体检发现脂肪肝。", "请按新规范再看一遍。")
    project.save(a, "[体检|examination]发现[脂肪肝|disease]。")
    project.save(b, "[胸闷|symptom]气短，做了心电图。")
    project.send_back(reviewer, "胸闷气短，做了心电图。", "漏了两处。")

    for known in ("孩子发热两天，血常规正常。", "胃镜说是慢性胃炎。"):
        project.call("PUT", f"review/known-answers/{project.sentence(known)}", by=manager)
    project.save(a, "孩子[发热|symptom]两天，[血常规|examination]正常。")
    project.save(b, "孩子[发热|disease]两天，血常规正常。")


def _fix_terms(project, reviewer):
    project.fix(reviewer, "头晕", "symptom")
    project.fix(reviewer, "失眠", "symptom")  # in two of the same sentences
    project.call("DELETE", f"review/fixes/{project.fix(reviewer, '乏力', 'disease')}", by=reviewer)
    project.fix(reviewer, "休息", None)
    project.fix(reviewer, "想吐", "symptom")  # in a sentence that was decided with a comment
    earlier = project.fix(reviewer, "口渴", "symptom")
    project.fix(reviewer, "多尿", "symptom")
    project.call("DELETE", f"review/fixes/{earlier}", by=reviewer)  # from under the later one


def _train(project):
    terms = {"file": ("diseases.txt", "肠绞痛\n冻疮\n贫血\n".encode())}
    project.call("POST", "term-lists", files=terms, data={"label": project.label("disease")})
    project.site.command("train", project.name)


def _change_labels(project, reviewer):
    project.change_label("examination", "rename", {"name": "test", "name_en": "Test"})
    project.change_label("drug", "merge", {"into": project.label("treatment")})
    project.change_label("body_part", "retire")
    # Each of these two sentences has a span of the merged label, and one of the deleted label.
    project.fix(reviewer, "咳嗽", "symptom")
    project.decide(reviewer, "左膝上楼时酸[痛|symptom]，贴了[膏药|treatment]。", comment="只标痛。")


def _hand_out_work(project, manager, a, b, c):
    batch = {"users": [a.user["id"], b.user["id"]], "count": 3, "shared": True, "note": "试标"}
    project.call("POST", "review/assignments", batch, by=manager)
    project.save(a, "[肩膀抬不起来|symptom]。")
    project.skip(b, "贫血的人容易怕冷吗？")

    project.call("POST", "labels", {"name": "duration", "name_zh": "病程"})
    project.call("POST", "requeue", {"user": c.user["id"]}, by=manager)
    project.wait()
    project.save(c, "[高血压|disease][三年|duration]，一直吃[氨氯地平|treatment]。")


def _review_turned_on_later(site, reviewer, annotator):
    project = Project(site, "复核")
    for person, role in ((reviewer, "reviewer"), (annotator, "annotator")):
        link = project.call("POST", "invitations", {"role": role})["url"]
        person.call("POST", link[link.index("join/") :], {})
    before = ["[中耳炎|disease]会[耳鸣|symptom]吗？", "跑步以后[小腿|body_part]抽筋。"]
    after = ["[结膜炎|disease]会传染吗？", "做[彩超|examination]要空腹吗？"]
    texts = [parse(marked)[0] for marked in before + after] + ["打完疫苗能洗澡吗？"]
    project.load("\n".join(texts).encode(), "questions.txt")
    for marked in before:
        project.save(annotator, marked)
    project.call("PATCH", "", {"require_review": True})
    for marked in after:
        project.save(annotator, marked)
    project.decide(reviewer, after[0])
    return project
