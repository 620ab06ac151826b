"""Random sequences of the site's real actions, checked against `reference` after every step.

TEST_STEPS sets how many steps to take, TEST_SEED chooses other sequences, and TEST_SHRINK makes a
failing one as short as it can be.
"""

import json
import os
from collections import Counter
from contextlib import ExitStack, contextmanager
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from annotator.corpus.models import Sentence
from annotator.labelling.authors import author_of
from annotator.labelling.models import Claim
from annotator.labelling.queue import deal
from annotator.projects.models import Project
from annotator.review.queue import LISTS, waiting
from tests.site.any_order import reference
from tests.site.any_order.conftest import spans_of
from tests.site.any_order.reference import Event, Reference, carried

STEPS = int(os.environ.get("TEST_STEPS", 1000))
SEED = int(os.environ.get("TEST_SEED", 0))
STEPS_IN_A_RUN = 60

TERMS = ["头痛", "发热", "咳嗽"]
TEXTS = ["头痛和发热", "发热又咳嗽", "咳嗽伴头痛发热", "头痛"]
#: A rule picks among what exists by a number, so that no draw is wasted on what does not.
pick = st.integers(0, 59)
#: A label for each term, or none. Most people choose alike, so that some sentences are accepted.
choices = st.sampled_from([(1, 2, 3), (1, 2, 0), (1, 1, 1)]) | st.tuples(*[st.integers(0, 5)] * 3)
authors = st.sampled_from([None, "file", "A", "B"])
changes = st.dictionaries(st.sampled_from(TERMS), st.integers(0, 5), max_size=2)


def one_of(items, number):
    items = list(items)
    return items[number % len(items)]


def labelled(text, choice, labels):
    pairs = zip(TERMS, choice, strict=True)
    return {term: one_of(labels, n - 1) for term, n in pairs if n and term in text}


def changed(text, labels, edits, offered):
    new = {term: one_of(offered, n - 1) if n else None for term, n in edits.items()}
    return {term: label for term, label in (labels | new).items() if label and term in text}


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Site(RuleBasedStateMachine):
    def __init__(self, cast, run_jobs, steps):
        super().__init__()
        self.cleanup = ExitStack()
        self.cleanup.enter_context(rolled_back())
        self.people, self.run_jobs, self.steps = cast, run_jobs, steps
        self.reviewer = cast["reviewer"]
        labels = self.ask("GET", "")["labels"]
        self.ids = {label["name"]: label["id"] for label in labels}
        self.model = Reference(self.ids)
        #: What can be undone, as `(kind, the site's id, …)`.
        self.done = []
        #: The sentence that each person has open, with the labels as they were then.
        self.open = {}
        self.was_cut = False

    def teardown(self):
        self.cleanup.close()

    def ask(self, method, path, body=None, *, who="admin", **options):
        response = getattr(self.people[who], method.lower())(path, body, **options)
        assert response.status_code < 300, (path, response.json())
        if method != "GET" and who == "admin":
            self.run_jobs()
        return None if response.status_code == 204 else response.json()

    def sent(self, text, labels):
        return spans_of(text, {term: self.ids[label] for term, label in labels.items()})

    def received(self, text, spans):
        names = {pk: name for name, pk in self.ids.items()}
        return {text[span["start"] : span["end"]]: names[span["label"]] for span in spans or ()}

    def outcome(self, pk):
        rules = {"needed": self.needed[pk], "review": self.project.require_review}
        return self.model.outcome(self.model.sentences[pk], **rules)

    def note(self, pk, kind, **fields):
        self.steps[kind] += 1
        self.model.sentences[pk].events.append(Event(kind, **fields))

    @initialize(
        overlap=st.sampled_from([2, 1]), review=st.booleans(), alone=st.booleans(), author=authors
    )
    def set_up(self, overlap, review, alone, author):
        rules = {"overlap_people": overlap, "overlap_share": 1, "require_review": review}
        self.ask("PATCH", "", rules)
        self.team = ["annotator", "reviewer"] if alone else ["annotator", "teammate", "reviewer"]
        if alone:
            self.ask("DELETE", f"members/{self.people['teammate'].user.pk}")
        self.project = Project.objects.get(pk=self.reviewer.project.pk)
        self.authors = {who: author_of(self.project, self.people[who].user) for who in self.team}
        self.import_file(TEXTS[:3], author, (1, 2, 3))

    # Imports

    @rule(
        texts=st.lists(st.sampled_from(TEXTS), min_size=1, max_size=3, unique=True),
        author=authors,
        choice=choices,
    )
    def import_file(self, texts, author, choice):
        """As plain text, as accepted spans, or as the annotations of A or B."""
        model, names = self.model, [a for a in self.model.labels if self.model.now(a)]
        work = {text: labelled(text, choice, names) for text in texts}
        rows = [{"text": t} | ({"spans": spans_of(t, work[t])} if author else {}) for t in texts]
        named = {"mode": "annotations", "annotator": author} if author in ("A", "B") else {}
        form = {
            "files": [SimpleUploadedFile("file.jsonl", "\n".join(map(json.dumps, rows)).encode())],
            "choices": json.dumps({"split": "train", **named}),
        }
        action = "import", self.ask("POST", "imports", form, format="multipart")["id"]
        self.done.append(action)
        who = author if named else f"file {action[1]}"
        for text in texts:
            known = [pk for pk, each in model.visible().items() if each.text == text]
            if known:
                pk, accepted = min(known), self.outcome(min(known))[1]
            else:
                pk, accepted = Sentence.objects.filter(text=text).latest("pk").pk, None
                assert pk not in model.sentences, "the import brought no new sentence"
                model.sentences[pk] = reference.Sentence(text)
            answer = author and model.answer(work[text], trusted=not named)
            latest = model.replay(model.sentences[pk])[0]
            repeats = bool(answer) and model.is_repeat(who, answer, latest, accepted)
            self.note(pk, "import", action=action, who=who, answer=answer, repeats=repeats)

    @precondition(lambda self: self.model.visible())
    @rule(which=pick, really=st.integers(0, 3))
    def purge(self, which, really):
        if really:
            return  # or little would live long enough to be undone
        pk, sentence = one_of(self.model.visible().items(), which)
        self.ask("POST", f"documents/{Sentence.objects.get(pk=pk).document_id}/purge")
        self.model.sentences = {
            k: s for k, s in self.model.sentences.items() if s.text != sentence.text
        }
        self.open = {
            who: held for who, held in self.open.items() if held[0]["id"] in self.model.sentences
        }
        assert not Sentence.objects.filter(text=sentence.text).exists()

    # Annotators

    def task_of(self, who, which):
        """The sentence that a person has open, or else one of their next or of their saved ones."""
        if who not in self.open:
            queue = self.ask("POST", "queue", {"count": 2}, who=who)
            saved = [
                pk
                for pk, sentence in self.model.visible().items()
                if any(event.who == who for event in self.model.live(sentence, "save"))
            ]
            if not (tasks := queue["sentences"] + saved):
                return None
            task = one_of(tasks, which)
            if task in saved:
                task = self.ask("GET", f"sentences/{task}/annotation", who=who)
            self.open[who] = task, self.model.view(), queue["labels_version"]
        return self.open[who][0]

    @precondition(lambda self: self.model.sentences)
    @rule(who=pick, which=pick)
    def open_a_sentence(self, who, which):
        """It may be saved much later, after its import or its labels have gone."""
        self.task_of(one_of(self.team, who), which)

    @precondition(lambda self: self.model.sentences)
    @rule(people=st.lists(pick, min_size=1, max_size=3), which=pick, choice=choices, edits=changes)
    def save(self, people, which, choice, edits):
        for who in (one_of(self.team, number) for number in people):
            if self.task_of(who, which):
                self._save(who, choice, edits)

    def _save(self, who, choice, edits):
        model, (task, view, version) = self.model, self.open.pop(who)
        pk, text, offered = task["id"], task["text"], [a for a, b in view.items() if a == b]
        chosen = labelled(text, choice, offered)
        if task["spans"] is not None:
            chosen = changed(text, self.received(text, task["spans"]), edits, offered)
        sentence = model.sentences[pk]
        latest, standing = model.replay(sentence)
        earlier = [latest[who].labels] if who in latest else []
        repeats = bool(earlier) and model.read(earlier[0]) == model.read(chosen)
        requeued = Claim.objects.filter(sentence=pk, author=self.authors[who], kind="requeued")
        if requeued.exists() and (accepted := model.agreed(standing)):
            earlier.append(accepted.labels)
        body = {"spans": self.sent(text, chosen), "base": task["save_id"], "save_id": str(uuid4())}
        for _ in range(1 + (not edits)):  # a save that is sent twice counts once
            self.ask(
                "PUT", f"sentences/{pk}/annotation", body | {"labels_version": version}, who=who
            )
        answer = model.answer(carried(earlier, chosen, view), view)
        self.note(pk, "save", who=who, answer=answer, repeats=repeats)
        sentence.kept, sentence.visible = sentence.kept or not sentence.visible, True

    @precondition(lambda self: self.model.visible())
    @rule(who=pick, which=pick, action=st.sampled_from(["skip", "skip", "flag", "unskip"]))
    def skip_or_flag(self, who, which, action):
        who = one_of(self.team, who)
        task = self.task_of(who, which)
        if action == "unskip":
            self.ask("DELETE", "queue/skipped", who=who)
        elif task and task["id"] in self.model.visible() and action == "skip":
            self.ask("POST", f"sentences/{task['id']}/skip", who=who)
            del self.open[who]
        elif task and task["id"] in self.model.visible():
            self.ask("POST", f"sentences/{task['id']}/comments", {"text": "拿不准"}, who=who)
            self.note(task["id"], "flag")

    # Reviewers and managers

    @precondition(lambda self: self.model.visible())
    @rule(which=pick, edits=changes)
    def decide(self, which, edits):
        model = self.model
        pk, sentence = one_of(model.visible().items(), which)
        case = self.ask("GET", f"review/cases/{pk}", who="reviewer")
        shown = self.received(sentence.text, case["proposal"])
        chosen = changed(sentence.text, shown, edits, model.active())
        body = {"spans": self.sent(sentence.text, chosen), "revision": case["revision"]}
        action = "decision", self.ask("POST", f"review/cases/{pk}", body, who="reviewer")["id"], pk
        self.done.append(action)
        differences = None
        if agreed := model.agreed(model.replay(sentence)[1]):
            before = model.read(agreed.labels)
            differences = {t: chosen.get(t) for t in TERMS if chosen.get(t) != before.get(t)}
        answer = model.answer(chosen)
        self.note(
            pk, "decision", action=action, answer=answer, edits=differences, view=model.view()
        )

    @precondition(lambda self: self.model.visible())
    @rule(term=st.sampled_from(TERMS), label=pick)
    def fix(self, term, label):
        model = self.model
        label = one_of([*model.active(), None], label)
        accepted = {pk: self.outcome(pk)[1] for pk, s in model.visible().items() if term in s.text}
        wrong = [pk for pk, a in accepted.items() if a and model.read(a.labels).get(term) != label]
        if wrong:
            seen = self.ask("GET", "review/terms/uses", {"term": term})["revision"]
            body = {"term": term, "label": self.ids.get(label), "revision": seen}
            fix = self.ask("POST", "review/fixes", body)
            assert fix["uses"] == len(wrong)
            self.done.append(action := ("fix", fix["id"]))
            for pk in wrong:
                self.note(pk, "fix", action=action, edits={term: label})

    @precondition(lambda self: self.model.visible())
    @rule(which=pick)
    def send_back(self, which):
        sentences = self.model.visible().items()
        saves = [(pk, event.who) for pk, s in sentences for event in self.model.live(s, "save")]
        if saves:
            pk, who = one_of(saves, which)
            body = {"authors": [self.authors[who].pk], "note": "再看看"}
            self.ask("POST", f"review/cases/{pk}/send-back", body, who="reviewer")
            self.note(pk, "send back", who=who)

    @precondition(lambda self: self.model.visible())
    @rule(people=st.sets(pick, min_size=1, max_size=3))
    def assign(self, people):
        team = sorted({one_of(self.team, number) for number in people})
        assigned = Claim.objects.filter(kind="assigned").values_list("sentence", flat=True)
        before, users = set(assigned.all()), [self.people[who].user.pk for who in team]
        response = self.people["admin"].post("review/assignments", {"users": users, "count": 1})
        new = set(assigned.all()) - before
        assert (response.status_code, len(new)) in ((200, 1), (400, 0))
        for pk in new:
            assert self.outcome(pk)[0] == "open"
            for who in team:
                self.note(pk, "assign", who=who)

    @precondition(lambda self: self.model.visible())
    @rule(who=pick)
    def requeue(self, who):
        who = one_of(self.team, who)
        self.ask("POST", "requeue", {"user": self.people[who].user.pk})
        for pk in self.model.visible():
            if (accepted := self.outcome(pk)[1]) and self.unknown_in(accepted):
                self.note(pk, "requeue", who=who)

    def unknown_in(self, answer):
        return set(self.model.active()) - set(map(self.model.now, answer.knows))

    # Labels

    @rule(action=st.sampled_from(["merge", "delete", "merge", "delete", "add"]), a=pick, b=pick)
    def change_a_label(self, action, a, b):
        active = self.model.active()
        if action == "add" or len(active) == 1:
            name = f"new{len(self.ids)}"
            self.ids[name] = self.ask("POST", "labels", {"name": name})["id"]
            self.model.labels.append(name)
            return
        label = one_of(active, a)
        into = (
            one_of([other for other in active if other != label], b) if action == "merge" else None
        )
        address = f"labels/{self.ids[label]}/{'merge' if into else 'retire'}"
        self.done.append(
            ("label", self.ask("POST", address, {"into": self.ids.get(into)})["id"], label)
        )
        self.model.retired[label] = into
        self.was_cut |= into is None

    # Undo

    @precondition(lambda self: self.done)
    @rule(which=pick)
    def undo(self, which):
        kind, pk, *more = action = self.done.pop(which % len(self.done))
        self.steps[f"undo {kind}"] += 1
        if kind == "import":
            self.ask("POST", f"imports/{pk}/undo")
            self.model.undo_import(action)
        elif kind == "label":
            self.ask("POST", f"label-changes/{pk}/undo")
            del self.model.retired[more[0]]
        elif kind == "fix" or more[0] in self.model.sentences:
            self.ask("DELETE", f"review/{'fixes' if kind == 'fix' else 'decisions'}/{pk}")
            self.model.undone.add(action)

    @precondition(lambda self: len(self.done) > 1)
    @rule(which=pick)
    def undo_a_label_change(self, which):
        """These are the likeliest to lose spans, so they get a share of their own."""
        if places := [at for at, action in enumerate(self.done) if action[0] == "label"]:
            self.undo(one_of(places, which))

    # What comes out

    @precondition(lambda self: self.model.visible())
    @rule()
    def export(self):
        lines = b"".join(self.people["admin"].get("export").streaming_content).splitlines()
        rows = {row["id"]: row for row in map(json.loads, lines)}
        accepted = {pk: a for pk in self.model.visible() if (a := self.outcome(pk)[1])}
        assert rows.keys() == accepted.keys()
        for pk, row in rows.items():
            labels = {row["text"][s["start"] : s["end"]]: s["label"] for s in row["spans"]}
            assert labels == self.model.read(accepted[pk].labels)
            said, unknown = set(row.get("unknown_labels", ())), self.unknown_in(accepted[pk])
            # Where deletions and additions interleave, one version can only err towards unknown.
            assert said >= unknown if self.was_cut and "new3" in self.ids else said == unknown

    @precondition(lambda self: len(self.done) > 5)
    @rule(really=st.integers(0, 2))
    def move_by_archive(self, really):
        if really:
            return  # it is slow
        content = b"".join(self.people["admin"].get("archive").streaming_content)
        with rolled_back():
            form = {"file": SimpleUploadedFile("a.zhupi", content), "name": "moved"}
            self.ask("POST", "/api/archives", form, format="multipart")
            assert self.contents(Project.objects.get(name="moved")) == self.contents(self.project)

    @staticmethod
    def contents(project):
        names = dict(project.all_labels.values_list("pk", "name"))
        rows = Sentence.objects.of(project).order_by("pk").values_list("text", "state", "spans")
        return [(*row, [(a, b, names[pk]) for a, b, pk in spans or ()]) for *row, spans in rows]

    @invariant()
    def the_rules_hold(self):
        self.steps["steps"] += 1
        rows = list(Sentence.objects.of(self.project).order_by("pk"))
        self.needed = {row.pk: row.needed for row in rows}
        assert self.needed.keys() == self.model.visible().keys()
        for row in rows:
            state, accepted = self.outcome(row.pk)
            spans = [{"start": a, "end": b, "label": pk} for a, b, pk in row.spans or ()]
            expected = self.model.read(accepted.labels) if accepted else {}
            assert (row.state, self.received(row.text, spans)) == (state, expected), row.text
            self.steps[state] += 1
        if rows:
            self.everything_is_somewhere({row.pk for row in rows if row.state != "accepted"})

    def everything_is_somewhere(self, unfinished):
        model, visible = self.model, self.model.visible()
        flagged = set(waiting(self.project, "flagged").values_list("pk", flat=True))
        assert flagged == {pk for pk, sentence in visible.items() if model.is_flagged(sentence)}
        for who, author in self.authors.items():
            owed = {pk for pk, sentence in visible.items() if model.is_owed(sentence, who)}
            if not (owed or unfinished):
                continue
            with rolled_back():
                if Claim.objects.filter(author=author).exists():
                    self.ask("DELETE", "queue/skipped", who=who)
                dealt = [s.pk for s in deal(self.project, author, count=20, exclude=())]
            assert owed <= set(dealt), f"{who} never gets back what they were given"
            unfinished = unfinished - set(dealt)
        for name in LISTS:
            if unfinished and name != "flagged":
                unfinished -= set(waiting(self.project, name).values_list("pk", flat=True))
        assert not unfinished, "in nobody's queue or list"


@pytest.fixture
def cast(project, admin, annotator, teammate, reviewer, monkeypatch):
    monkeypatch.setattr("annotator.curation.pacing.REST", 0)
    monkeypatch.setattr("annotator.curation.purging.scrub", lambda report: None)
    project.all_labels.filter(name__in=["treatment", "examination"]).delete()
    return {"admin": admin, "annotator": annotator, "teammate": teammate, "reviewer": reviewer}


def test_the_rules_hold_whatever_order_people_act_in(cast, run_jobs):
    steps = Counter()
    options = settings(
        max_examples=2,  # later ones would be variations on these
        stateful_step_count=STEPS_IN_A_RUN,
        deadline=None,
        database=None,
        phases=[Phase.generate] + [Phase.shrink] * ("TEST_SHRINK" in os.environ),
        suppress_health_check=list(HealthCheck),
    )
    number = SEED * 10**6
    while steps["steps"] < STEPS:
        machine = seed(number := number + 1)(lambda: Site(cast, run_jobs, steps))
        run_state_machine_as_test(machine, settings=options)
    print(dict(steps))
    assert all(steps[state] for state in ("open", "partial", "unreviewed", "disputed", "accepted"))
