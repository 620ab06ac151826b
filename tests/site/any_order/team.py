"""A team that acts at random through the API, and tells `reference` what each action means."""

import json
from contextlib import contextmanager
from itertools import count
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from annotator.corpus.models import Sentence
from annotator.corpus.spans import MarkupValueField, markup_to_api
from annotator.labelling.authors import author_of
from annotator.labelling.models import Claim
from annotator.projects.labels import add_labels
from annotator.projects.models import Project
from nermodels.formats.jsonl import record_to_row
from nermodels.records import Record
from tests.site.any_order import reference
from tests.site.any_order.reference import (
    Event,
    Reference,
    Slot,
    as_shown,
    carried,
    differences,
    grounded,
)
from tests.site.any_order.slots import (
    CODES,
    INNER,
    LAYER_LABELS,
    markup_to_slots,
    open_slots,
    shares_slots,
    slots_to_markup,
)
from tests.site.layers import add_terminology

TERMS = ["头痛", "发热", "咳嗽"]
TEXTS = ["头痛和发热", "发热又咳嗽", "咳嗽伴头痛发热", "头痛"]
LAYER_FIELDS = ("spans", "relations", "categories")
#: How often each action is taken. Purges are rare, or little would live to be undone.
WEIGHTS = {
    "import_file": 7, "purge": 1, "open_a_sentence": 3, "save": 32, "skip": 6, "unskip": 1,
    "flag": 3, "decide": 9, "fix": 8, "send_back": 3, "assign": 6, "requeue": 2, "add_label": 1,
    "merge_label": 4, "delete_label": 4, "undo": 22, "export": 3, "move_by_archive": 1,
}  # fmt: skip


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class NothingToActOn(Exception):
    pass


class Team:
    weights = WEIGHTS

    def __init__(self, people, run_jobs, random, *, overlap, review, alone, layered):
        self.people, self.run_jobs, self.random = people, run_jobs, random
        self.ask(
            "PATCH", "", {"overlap_people": overlap, "overlap_share": 1, "require_review": review}
        )
        if alone:
            self.ask("DELETE", f"members/{people['teammate'].user.pk}")
        self.project = Project.objects.get(pk=people["admin"].project.pk)
        labellers = ["annotator", "reviewer"] + ["teammate"] * (not alone)
        self.authors = {who: author_of(self.project, people[who].user) for who in labellers}
        self.layered = layered
        add_labels(self.project, LAYER_LABELS if layered else [])
        if layered:
            add_terminology(self.project, *CODES)
        self.ids = dict(self.project.all_labels.values_list("name", "pk"))
        self.kinds = dict(self.project.all_labels.values_list("name", "kind"))
        self.model = Reference(self.ids)
        #: What can be undone, as `(kind, the site's id, …)`.
        self.done = []
        #: The sentence that each person has open, with the labels as they were then.
        self.open = {}
        self.places, self.has_deleted = count(1), False
        self.import_file([None])

    def act(self, random):
        """Take one action that is possible, and return its name."""
        self.random = random
        while True:
            (name,) = random.choices(list(self.weights), self.weights.values())
            try:
                return getattr(self, name)() or name
            except NothingToActOn:
                continue

    def ask(self, method, path, body=None, *, who="admin", **options):
        response = getattr(self.people[who], method.lower())(path, body, **options)
        assert response.status_code < 300, (path, response.json())
        if method != "GET" and who == "admin":
            self.run_jobs()
        return None if response.status_code == 204 else response.json()

    def one_of(self, items):
        if not (items := list(items)):
            raise NothingToActOn
        return self.random.choice(items)

    def drawn(self, text, offered, shown=None):
        """People mostly leave what is shown, or agree, so that some sentences are accepted."""
        of_spans = self.of_kind("span", offered)
        usual = {term: of_spans[at % len(of_spans)] for at, term in enumerate(TERMS[:2])}
        labels = dict(usual if shown is None else shown)
        terms = TERMS + [INNER] * self.layered
        for term in self.random.sample(terms, self.random.choice([0, 0, 1, 1, 2])):
            labels[term] = self.one_of([*of_spans, None])
        labels = grounded({s: a for s, a in labels.items() if isinstance(s, Slot) or s in text})
        choices = list(open_slots(labels, {name: self.kinds[name] for name in offered}).items())
        for _ in range(self.random.choice([0, 1, 1, 3]) if choices else 0):
            slot, values = self.one_of(choices)
            labels[slot] = self.one_of([*values, *values, None])
        return grounded(labels)

    def of_kind(self, kind, labels):
        return [label for label in labels if self.kinds[label] == kind]

    def markup(self, text, labels):
        return slots_to_markup(text, labels).map_labels(self.ids)

    def sent(self, text, labels):
        return markup_to_api(self.markup(text, labels))

    def received(self, text, answer):
        """From a task, or from a field that holds markup."""
        if isinstance(answer, dict):
            answer = {key: answer[key] for key in answer.keys() & LAYER_FIELDS}
        markup = MarkupValueField().to_internal_value(answer)
        return markup_to_slots(text, markup.map_labels({pk: a for a, pk in self.ids.items()}))

    def outcome(self, pk):
        """How many people a sentence needs is the site's to say, if the team can supply them."""
        needed = Sentence.objects.values_list("needed", flat=True).get(pk=pk)
        sentence = self.model.sentences[pk]
        return self.model.outcome(sentence, needed=needed, review=self.project.require_review)

    def accepted(self):
        return {pk: answer for pk in self.model.visible() if (answer := self.outcome(pk)[1])}

    def note(self, pk, kind, **fields):
        self.model.sentences[pk].events.append(Event(kind, **{"place": next(self.places)} | fields))

    # Imports

    def import_file(self, authors=(None, None, "file", "file", "A", "B")):
        """As plain text, as accepted spans, or as the annotations of A or B."""
        model, author = self.model, self.one_of(authors)
        names = [label for label in model.labels if model.now(label)]
        texts = self.random.sample(TEXTS, self.random.randint(1, 3))
        work = {text: self.drawn(text, names) for text in texts}
        rows = [
            record_to_row(Record(t, slots_to_markup(t, work[t]) if author else None)) for t in texts
        ]
        named = {"mode": "annotations", "annotator": author} if author in ("A", "B") else {}
        form = {
            "files": [SimpleUploadedFile("file.jsonl", "\n".join(map(json.dumps, rows)).encode())],
            "choices": json.dumps({"split": "train", "complete": True, **named}),
        }
        accepted = self.accepted()
        action = "import", self.ask("POST", "imports", form, format="multipart")["id"]
        self.done.append(action)
        who = author if named else f"file {action[1]}"
        for text in texts:
            pk = min((pk for pk, each in model.visible().items() if each.text == text), default=0)
            if not pk:
                pk = Sentence.objects.filter(text=text).latest("pk").pk
                assert pk not in model.sentences, "the import brought no new sentence"
                model.sentences[pk] = reference.Sentence(text)
            answer = author and model.answer(work[text], trusted=not named)
            latest = model.replay(model.sentences[pk])[0]
            repeated = model.repeated(who, answer, latest, accepted.get(pk)) if answer else []
            places = [each.place for each in repeated if each in latest.values()]
            more = {"repeats": bool(repeated)} | ({"place": min(places)} if places else {})
            self.note(pk, "import", action=action, who=who, answer=answer, **more)

    def purge(self):
        pk, sentence = self.one_of(self.model.visible().items())
        self.ask("POST", f"documents/{Sentence.objects.get(pk=pk).document_id}/purge")
        left = {pk: each for pk, each in self.model.sentences.items() if each.text != sentence.text}
        self.model.sentences = left
        self.open = {who: held for who, held in self.open.items() if held[0]["id"] in left}
        assert not Sentence.objects.filter(text=sentence.text).exists()

    # Annotators

    def at_a_sentence(self):
        """Someone, and the sentence that they have open, or one of their next or saved ones.

        If its import has been undone and its text imported again, it is the new copy.
        """
        who = self.one_of(self.authors)
        if who not in self.open:
            queue = self.ask("POST", "queue", {"count": 2}, who=who)
            saved = [pk for pk, author in self.saves() if author == who]
            if (task := self.one_of(queue["sentences"] * 3 + saved)) in saved:
                task = self.ask("GET", f"sentences/{task}/annotation", who=who)
            self.open[who] = task, self.model.view(), queue["labels_version"]
        sentences, pk = self.model.sentences, self.open[who][0]["id"]
        copies = [
            other for other, s in self.model.visible().items() if s.text == sentences[pk].text
        ]
        return who, pk if pk in copies else min(copies, default=pk)

    def saves(self):
        sentences = self.model.visible().items()
        return sorted(
            {(pk, save.who) for pk, s in sentences for save in self.model.live(s, "save")}
        )

    def open_a_sentence(self):
        """It may be saved much later, after its import or its labels have gone."""
        self.at_a_sentence()

    def save(self):
        who, pk = self.at_a_sentence()
        model, (task, view, version) = self.model, self.open.pop(who)
        sentence, offered = model.sentences[pk], [a for a, shown in view.items() if a == shown]
        shown = None if task["spans"] is None else self.received(sentence.text, task)
        chosen = self.drawn(sentence.text, offered, shown)
        latest, standing, _ = model.replay(sentence)
        earlier = [latest[who].labels] if who in latest else []
        repeats = bool(earlier) and model.read(earlier[0]) == model.read(chosen)
        requeued = Claim.objects.filter(sentence=pk, author=self.authors[who], kind="requeued")
        if accepted := (task["requeued"] or requeued.exists()) and model.agreed(standing):
            earlier.append(accepted.labels)
        start = as_shown((earlier or [{}])[-1], view)
        edits = differences(start, chosen) if earlier else None
        body = {"base": task["save_id"], "save_id": str(uuid4())}
        if task["requeued"]:
            edits, body["completes"] = differences(shown, chosen), self.sent(sentence.text, shown)
        body |= self.sent(sentence.text, chosen) | {"labels_version": version}
        if not task["requeued"] and self.would_erase_unseen(sentence.text, start, chosen, view):
            refusal = self.people[who].put(f"sentences/{task['id']}/annotation", body)
            assert refusal.status_code == 409
            return
        for _ in range(self.one_of([1, 1, 1, 2])):  # a save that is sent twice counts once
            self.ask("PUT", f"sentences/{task['id']}/annotation", body, who=who)
        answer = model.answer(carried(earlier, chosen, view), view)
        more = {"edits": edits, "completes": task["requeued"] or bool(accepted), "repeats": repeats}
        self.note(pk, "save", who=who, answer=answer, view=view, **more)
        sentence.keep()

    def would_erase_unseen(self, text, start, chosen, view):
        """Whether a page that is older than some label saves over layers that have that label."""
        known = {self.model.now(label) for label, shown in view.items() if shown}
        had, has = (set(self.model.read(each).values()) for each in (start, chosen))
        return bool(slots_to_markup(text, start).layers() and had - has - known)

    def skip(self):
        who, pk = self.at_a_sentence()
        self.ask(
            "POST", f"sentences/{self.one_of({pk} & self.model.visible().keys())}/skip", who=who
        )
        del self.open[who]

    def unskip(self):
        self.ask("DELETE", "queue/skipped", who=self.one_of(self.authors))

    def flag(self):
        who, pk = self.at_a_sentence()
        self.ask(
            "POST", f"sentences/{self.open[who][0]['id']}/comments", {"text": "拿不准"}, who=who
        )
        self.note(pk, "flag", action=object())
        self.model.sentences[pk].keep()

    # Reviewers and managers

    def decide(self):
        model = self.model
        pk, sentence = self.one_of(model.visible().items())
        case = self.ask("GET", f"review/cases/{pk}", who="reviewer")
        shown = self.received(sentence.text, case["proposal"])
        chosen, edits = self.drawn(sentence.text, model.active(), shown), None
        body = self.sent(sentence.text, chosen) | {"revision": case["revision"]}
        body["labels_version"] = self.ask("GET", "")["labels_version"]
        action = "decision", self.ask("POST", f"review/cases/{pk}", body, who="reviewer")["id"], pk
        self.done.append(action)
        if agreed := model.agreed(model.replay(sentence)[1]):
            edits = differences(model.read(agreed.labels), chosen)
        answer = model.answer(chosen)
        self.note(pk, "decision", action=action, answer=answer, edits=edits, view=model.view())

    def fix(self):
        term, label = (
            self.one_of(TERMS),
            self.one_of([*self.of_kind("span", self.model.active()), None]),
        )
        readings = {pk: self.model.read(each.labels) for pk, each in self.accepted().items()}
        wrong = [
            pk
            for pk, labels in readings.items()
            if term in self.model.sentences[pk].text
            and labels.get(term) != label
            # Unlabelled words that touch a span are no use of the term.
            and (term in labels or not (INNER in term and INNER in labels))
        ]
        self.one_of(wrong)
        seen = self.ask("GET", "review/terms/uses", {"term": term})["revision"]
        body = {"term": term, "label": self.ids.get(label), "revision": seen}
        fix = self.ask("POST", "review/fixes", body)
        assert fix["uses"] == len(wrong)
        self.done.append(action := ("fix", fix["id"]))
        for pk in wrong:
            self.note(pk, "fix", action=action, edits={term: label}, view=self.model.view())

    def send_back(self):
        pk, who = self.one_of(self.saves())
        body = {"authors": [self.authors[who].pk], "note": "再看看"}
        self.ask("POST", f"review/cases/{pk}/send-back", body, who="reviewer")
        self.note(pk, "send back", who=who, answers=self.model.open_flags(self.model.sentences[pk]))

    def assign(self):
        team = self.random.sample(list(self.authors), self.random.randint(1, len(self.authors)))
        assigned = Claim.objects.filter(kind="assigned").values_list("sentence", flat=True)
        before, users = set(assigned.all()), [self.people[who].user.pk for who in team]
        response = self.people["admin"].post("review/assignments", {"users": users, "count": 1})
        new = set(assigned.all()) - before
        assert (response.status_code, len(new)) in ((200, 1), (400, 0))
        pk = self.one_of(new)
        assert self.outcome(pk)[0] == "open"
        for who in team:
            self.note(pk, "assign", who=who)

    def requeue(self):
        who = self.one_of(self.authors)
        self.ask("POST", "requeue", {"user": self.people[who].user.pk})
        for pk, answer in self.accepted().items():
            if self.model.unknown_in(answer):
                self.note(pk, "requeue", who=who)

    # Labels

    def add_label(self):
        kind = self.one_of(["span"] + ["attribute", "relation", "category"] * self.layered)
        name = f"{'status=' * (kind == 'attribute')}new{len(self.ids)}"
        self.ids[name] = self.ask("POST", "labels", {"name": name, "kind": kind})["id"]
        self.kinds[name] = kind
        self.model.labels.append(name)

    def merge_label(self, action="merge"):
        label = self.one_of(self.model.active())
        kind, into = self.kinds[label], label
        if action == "merge" or kind in ("span", "nesting"):  # these need another to remain
            alike = [a for a in self.of_kind(kind, self.model.active()) if a != label]
            into = self.one_of(a for a in alike if shares_slots(label, a, kind))
        change = self.ask("POST", f"labels/{self.ids[label]}/{action}", {"into": self.ids[into]})
        self.done.append(("label change", change["id"], label))
        self.model.retired[label] = into if action == "merge" else None

    def delete_label(self):
        self.merge_label("retire")
        self.has_deleted = True

    def undo(self):
        kind = self.one_of(["import", "decision", "fix", "label change", "label change"])
        self.take_back(self.one_of(each for each in self.done if each[0] == kind))
        return f"undo {kind}"

    def take_back(self, action):
        kind, pk, *more = action
        self.done.remove(action)
        if kind == "import":
            self.ask("POST", f"imports/{pk}/undo")
            self.model.undo(action)
        elif kind == "label change":
            self.ask("POST", f"label-changes/{pk}/undo")
            del self.model.retired[more[0]]
        elif kind == "fix" or Sentence.objects.filter(pk=more[0]).exists():
            self.ask("DELETE", f"review/{'fixes' if kind == 'fix' else 'decisions'}/{pk}")
            self.model.undo(action)

    # What comes out

    def export(self):
        lines = b"".join(self.people["admin"].get("export").streaming_content).splitlines()
        rows, accepted = {row["id"]: row for row in map(json.loads, lines)}, self.accepted()
        assert rows.keys() == accepted.keys()
        for pk, row in rows.items():
            markup = slots_to_markup(row["text"], self.model.read(accepted[pk].labels))
            expected = record_to_row(Record(row["text"], markup))
            for layer in LAYER_FIELDS:
                assert row.get(layer, []) == expected.get(layer, [])
            said, unknown = set(row.get("unknown_labels", ())), self.model.unknown_in(accepted[pk])
            # A sentence names one version of the labels. Once they have been deleted, no one
            # version may hold all that its annotators knew, and it errs towards unknown.
            assert said >= unknown if self.has_deleted else said == unknown

    def move_by_archive(self):
        with self.moved() as moved:
            assert _contents(moved) == _contents(self.project)

    @contextmanager
    def moved(self):
        content = b"".join(self.people["admin"].get("archive").streaming_content)
        with rolled_back():
            form = {"file": SimpleUploadedFile("a.zhupi", content), "name": "moved"}
            self.ask("POST", "/api/archives", form, format="multipart")
            yield Project.objects.get(name="moved")


def _contents(project):
    names = dict(project.all_labels.values_list("pk", "name"))
    rows = Sentence.objects.of(project).order_by("pk").values_list("text", "state", "markup")
    return [(*row, markup and markup.map_labels(names)) for *row, markup in rows]
