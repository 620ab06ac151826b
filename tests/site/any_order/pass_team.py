"""A random team that works passes among other actions, and notes what the site promises it.

It replays nothing. Of `Team`'s reference it uses only the record of merged and deleted labels.
"""

import json
from collections import defaultdict
from copy import deepcopy
from typing import NamedTuple
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.corpus.models import Sentence
from annotator.labelling.models import Annotation, Claim, PassCase
from annotator.projects.label_set import LabelSet
from annotator.projects.labels import add_labels
from nermodels.formats.jsonl import record_to_row
from nermodels.records import Record
from tests.site.any_order.reference import differences, terms_of
from tests.site.any_order.slots import CODES, LAYER_LABELS, markup_to_slots, slots_to_markup
from tests.site.any_order.team import TERMS, TEXTS, NothingToActOn, Team, rolled_back
from tests.site.layers import add_terminology


class Row(NamedTuple):
    """What users can see of a sentence."""

    text: str
    state: str
    #: The accepted answer, as `reference` would write it.
    labels: dict | None
    unknown: set
    #: Why its pass waits for a reviewer.
    case: str | None


class Tab(NamedTuple):
    """A sentence that someone has open, and what they will save."""

    task: dict
    #: It was dealt in a pass.
    in_pass: bool
    offered: list
    shown: dict
    chosen: dict
    body: dict


def corpus(project):
    labels = LabelSet(project)
    cases = dict(PassCase.objects.filter(project=project).values_list("sentence", "state"))
    return {
        s.pk: Row(
            s.text,
            s.state,
            s.markup and markup_to_slots(s.text, labels.named(s.markup)),
            s.markup and labels.unknown_at(s.labels_version),
            cases.get(s.pk),
        )
        for s in Sentence.objects.of(project).order_by("pk")
    }


def spans_in(labels):
    return {slot: label for slot, label in labels.items() if isinstance(slot, str)}


class PassTeam(Team):
    weights = {
        "import_file": 4, "add_label": 7, "start_pass": 30, "withdraw": 3, "open_a_sentence": 10,
        "save": 44, "decide": 7, "fix": 4, "send_back": 2, "switch_review": 2, "merge_label": 2,
        "delete_label": 2, "undo": 10, "save_around_a_detour": 16, "move_by_archive": 1,
    }  # fmt: skip

    def __init__(self, *args, **rules):
        #: For each sentence, the labels that its authors were offered, by what could undo that.
        self.offers = defaultdict(lambda: defaultdict(set))
        #: For each sentence, what saves in passes added, and nobody has changed since.
        self.promised = defaultdict(dict)
        #: For each sentence, the terms to which saves in passes gave their first span.
        self.drawn_in_passes = defaultdict(set)
        super().__init__(*args, **rules, layered=False)
        self.names = {author.pk: who for who, author in self.authors.items()}
        self.unused = list(LAYER_LABELS)
        self.import_file(["file"])
        self.add_label()
        self.start_pass()

    def corpus(self):
        return corpus(self.project)

    def on_offer(self):
        """A merged label can still be marked, as the one that it was merged into."""
        return [label for label in self.model.labels if self.model.now(label)]

    def release(self, pk, slots):
        """Someone has changed these slots knowingly."""
        promised = self.promised[pk]
        for slot in [s for s in promised if not {s, *terms_of(s)}.isdisjoint(slots)]:
            del promised[slot]

    # Managers

    def import_file(self, authors=(None, "file", "file", "file", "A")):
        author, offered = self.one_of(authors), self.model.active()
        texts = self.random.sample(TEXTS, self.random.randint(1, 3))
        rows = [
            record_to_row(Record(t, author and slots_to_markup(t, self.drawn(t, offered))))
            for t in texts
        ]
        named = {"mode": "annotations", "annotator": author} if author == "A" else {}
        form = {
            "files": [SimpleUploadedFile("file.jsonl", "\n".join(map(json.dumps, rows)).encode())],
            "choices": json.dumps({"split": "train", "complete": True, **named}),
        }
        action = "import", self.ask("POST", "imports", form, format="multipart")["id"]
        self.done.append(action)
        for pk, row in self.corpus().items():
            if author and row.text in texts:
                self.offers[pk][action].update(self.on_offer())

    def add_label(self):
        """A whole layer, or one more label."""
        if not self.unused or self.random.random() < 0.2:
            super().add_label()
            return
        kind = self.one_of(self.unused)["kind"]
        wanted = [each for each in self.unused if each["kind"] == kind]
        self.unused = [each for each in self.unused if each not in wanted]
        wanted = [each | {"is_default": each["name"] == "status=present"} for each in wanted]
        for label in add_labels(self.project, wanted):
            self.ids[label.name], self.kinds[label.name] = label.pk, kind
            self.model.labels.append(label.name)
        self.layered |= kind == "nesting"  # `Team` then draws inner spans
        if kind == "codes":
            add_terminology(self.project, *CODES)

    def start_pass(self):
        self.one_of(self.ask("GET", "pass")["lacking"])
        team = self.random.sample(list(self.authors), self.random.randint(1, len(self.authors)))
        before = self.corpus()
        self.ask("POST", "pass", {"users": [self.people[who].user.pk for who in team]})
        assert self.corpus() == before

    def withdraw(self):
        self.one_of(self.claims())
        before = self.corpus()
        self.ask("DELETE", "requeue")
        assert self.corpus() == before

    def switch_review(self):
        self.ask("PATCH", "", {"require_review": not self.ask("GET", "")["require_review"]})

    def claims(self):
        """Those of passes, as `(sentence, who)`."""
        rows = Claim.objects.of(self.project).filter(pass_from__isnull=False).order_by("pk")
        return [(pk, self.names[author]) for pk, author in rows.values_list("sentence", "author")]

    # Annotators

    def saves(self):
        saved = Annotation.objects.current(self.project).values_list("sentence", "author")
        return sorted((pk, self.names[by]) for pk, by in saved if by in self.names)

    def task(self, pk, who):
        return self.ask("GET", f"sentences/{pk}/annotation", who=who)

    def open_a_sentence(self):
        self.at_a_tab()

    def at_a_tab(self):
        in_passes = [who for _, who in self.claims()]
        in_passes += [who for who, tab in self.open.items() if tab.in_pass]
        who = self.one_of(in_passes if self.random.random() < 0.6 else self.authors)
        if who in self.open:
            return who
        queue = self.ask("POST", "queue", {"count": 2}, who=who)
        saved = [pk for pk, author in self.saves() if author == who]
        if (task := self.one_of(queue["sentences"] * 3 + saved)) in saved:
            task = self.task(task, who)
        text, offered = task["text"], self.model.active()
        shown = None if task["spans"] is None else self.received(text, task)
        chosen = self.drawn(text, offered, shown)
        while task["spans_fixed"] and spans_in(chosen) != spans_in(shown):
            chosen = self.drawn(text, offered, shown)
        body = self.sent(text, chosen) | {"base": task["save_id"], "save_id": str(uuid4())}
        body |= {"labels_version": queue["labels_version"]}
        if task["requeued"]:
            body["completes"] = self.sent(text, shown)
        body |= {key: task[key] for key in task.keys() & {"pass_from"}}
        in_pass = task["requeued"] and (task["id"], who) in self.claims()
        self.open[who] = Tab(task, in_pass, self.on_offer(), shown or {}, chosen, body)
        return who

    def send(self, who, tab):
        """Return whether it was taken. A page that is too old for the labels is told to reload."""
        answer = self.people[who].put(f"sentences/{tab.task['id']}/annotation", tab.body)
        assert answer.status_code == 200 or "reload" in answer.json()["detail"], answer.json()
        return answer.status_code == 200

    def save(self):
        who = self.at_a_tab()
        tab, before = self.open.pop(who), self.corpus()
        waiting = [each for each in self.claims() if each[0] == tab.task["id"]]
        given = {each: self.task(*each) for each in waiting if each[1] != who}
        if not self.send(who, tab):
            return None
        pk = Annotation.objects.get(save_id=tab.body["save_id"]).sentence_id
        edits = differences(tab.shown, tab.chosen)
        self.offers[pk][None].update(tab.offered)
        self.release(pk, {*edits, *tab.shown.keys() - tab.chosen.keys()})
        self.release(pk, [slot for slot in tab.shown if self.is_default(slot, tab)])
        if "pass_from" in tab.task:
            self.promised[pk] |= {slot: label for slot, label in edits.items() if label}
            self.drawn_in_passes[pk] |= spans_in(tab.chosen).keys() - tab.shown.keys()
            if (was := before.get(pk)) and was.labels is not None:
                self.check_spans_stay(pk, was)
                if (pk, who) in waiting:
                    assert {each: self.task(*each) for each in given} == given, "work was shown"
        return "save in a pass" if tab.in_pass else "save"

    def is_default(self, slot, tab):
        return tab.task["requeued"] and tab.shown[slot] == "status=present"

    def check_spans_stay(self, pk, was):
        now = self.corpus()[pk]
        assert now.state == "accepted", "a pass took a sentence out of the corpus"
        changed = differences(spans_in(was.labels), spans_in(now.labels))
        assert changed.keys() <= self.drawn_in_passes[pk], "a pass changed an accepted span"

    def save_around_a_detour(self):
        """Another action that is undone, before or after the save, leaves the save's outcome."""
        who = self.at_a_tab()
        self.one_of([who] * self.open[who].in_pass)
        tab, before, outcomes = self.open[who], self.corpus(), []
        self.one_of({tab.task["id"]} & {pk for pk, row in before.items() if row.labels is not None})
        detour = self.one_of(["decide", "fix", "import_file", "merge_label", "delete_label"])
        for order in (["send"], [*self.random.sample(["send", detour], 2), "undo"]):
            with rolled_back():
                copy = self.copy()
                for name in order:
                    if name == "send":
                        self.one_of([True] * copy.send(who, tab))
                    elif name == "undo":
                        copy.take_back(copy.done[-1])
                    else:
                        getattr(copy, name)()
                outcomes.append({pk: row for pk, row in copy.corpus().items() if pk in before})
        assert outcomes[0] == outcomes[1], order

    def copy(self):
        shared = self.people, self.run_jobs, self.random, self.project, self.authors, self.places
        return deepcopy(self, {id(each): each for each in shared})

    # Reviewers

    def decide(self):
        rows = self.corpus()
        pk = self.one_of([*rows, *[pk for pk, r in rows.items() if r.case or not r.labels] * 3])
        text, case = rows[pk].text, self.ask("GET", f"review/cases/{pk}", who="reviewer")
        chosen = self.drawn(text, self.model.active(), self.received(text, case["proposal"]))
        body = self.sent(text, chosen) | {"revision": case["revision"]}
        body["labels_version"] = self.ask("GET", "")["labels_version"]
        action = "decision", self.ask("POST", f"review/cases/{pk}", body, who="reviewer")["id"], pk
        self.done.append(action)
        self.offers[pk][action].update(self.on_offer())
        self.release(pk, [s for s, a in self.promised[pk].items() if chosen.get(s) != a])

    def fix(self):
        term = self.one_of(TERMS)
        label = self.one_of([*self.of_kind("span", self.model.active()), None])
        seen = self.ask("GET", "review/terms/uses", {"term": term})["revision"]
        body = {"term": term, "label": self.ids.get(label), "revision": seen}
        answer = self.people["admin"].post("review/fixes", body)
        if answer.status_code == 400:
            raise NothingToActOn
        self.run_jobs()
        self.done.append(("fix", answer.json()["id"]))
        for pk in self.promised:
            self.release(pk, [term])

    def send_back(self):
        pk, who = self.one_of(self.saves())
        body = {"authors": [self.authors[who].pk], "note": "再看看"}
        self.ask("POST", f"review/cases/{pk}/send-back", body, who="reviewer")

    def move_by_archive(self):
        with self.moved() as moved:
            assert list(corpus(moved).values()) == list(self.corpus().values())
