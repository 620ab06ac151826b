"""What the site should hold after any sequence of actions, on a very simple corpus.

A span is always one of a sentence's terms, so an answer is a map from term to label. The other
layers are further slots of that map: see `Slot`. Nothing is cached: each question replays the
actions that have not been undone.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple


class Slot(NamedTuple):
    """A place for one label: a choice or flag, a code, a relation, or the category."""

    kind: str
    #: The attribute, the code, or the relation's label.
    name: str
    #: Those on whose spans it rests.
    terms: tuple = ()


def terms_of(slot):
    return getattr(slot, "terms", ())


def grounded(labels):
    """Without empty slots, and without what rests on a term that has no span."""
    return {s: a for s, a in labels.items() if a and all(labels.get(t) for t in terms_of(s))}


def as_shown(labels, view):
    return grounded({slot: view.get(label, label) for slot, label in labels.items()})


def overlapping(labels):
    """The pairs of labelled terms of which one lies inside the other."""
    terms = [slot for slot in labels if isinstance(slot, str)]
    return {
        (inner, outer) for inner in terms for outer in terms if inner != outer and inner in outer
    }


@dataclass(frozen=True)
class Answer:
    labels: dict
    #: The labels that its author could mark, if only as the one that they were merged into.
    knows: frozenset
    trusted: bool = False
    place: int = 0


@dataclass(frozen=True)
class Event:
    kind: str
    #: What undoing it names, if it can be undone.
    action: object = None
    who: str = ""
    answer: Answer | None = None
    #: If it started from a person's own spans, or from agreed ones: the terms that it changed.
    edits: dict | None = None
    #: It is the save of a requeued sentence, which starts from the agreed spans.
    completes: bool = False
    #: What each label showed as at the time: itself, another, or None while it was deleted.
    view: dict | None = None
    #: It said nothing new when it was made.
    repeats: bool = False
    #: Its place in the order. A repeat in a file has that of the answer which it repeats.
    place: int = 0
    #: The flags that a send-back answered.
    answers: frozenset = frozenset()


@dataclass
class Sentence:
    text: str
    events: list = field(default_factory=list)
    visible: bool = True
    #: People had worked on it when its last import was undone.
    kept: bool = False

    def keep(self):
        """Work that arrives after the undoing of its import brings a sentence back."""
        self.kept, self.visible = self.kept or not self.visible, True


def carried(earlier, chosen, view):
    """Leaving a slot as it showed leaves it as it was."""
    labels = dict(chosen)
    for answer in earlier:
        shown = as_shown(answer, view)
        kept = without_hidden(answer, chosen, view)
        labels |= {slot: was for slot, was in kept.items() if shown.get(slot) == chosen.get(slot)}
    return grounded(labels)


def without_hidden(labels, drawn, view):
    """A span that is drawn over a hidden one inherits nothing from it."""
    over = {term for term in drawn if term in labels and not view.get(labels[term], labels[term])}
    return {slot: label for slot, label in labels.items() if over.isdisjoint(terms_of(slot))}


def edit(labels, event):
    return grounded(without_hidden(labels, event.edits, event.view) | event.edits)


def edited(start, event):
    return Answer(edit(start.labels, event), start.knows | event.answer.knows)


def differences(before, after):
    """What goes with a span that is removed is no change of its own."""
    return {
        slot: after.get(slot)
        for slot in before | after
        if after.get(slot) != before.get(slot) and all(term in after for term in terms_of(slot))
    }


def words_of(edits):
    """Where edits stand in the text. A term inside another stands where that does."""
    return {(terms_of(slot) or [slot if isinstance(slot, str) else "。"])[0][0] for slot in edits}


class Reference:
    def __init__(self, labels):
        self.labels = list(labels)
        #: For each retired label, the one that it was merged into, or None.
        self.retired = {}
        self.undone = set()
        self.sentences = {}

    def now(self, label):
        while label in self.retired:
            label = self.retired[label]
        return label

    def view(self):
        return {label: self.now(label) for label in self.labels}

    def active(self):
        return [label for label in self.labels if label not in self.retired]

    def read(self, labels):
        return as_shown(labels, self.view())

    def answer(self, labels, view=None, *, trusted=False):
        knows = frozenset(label for label, shown in (view or self.view()).items() if shown)
        return Answer(labels, knows, trusted)

    def unknown_in(self, answer):
        return set(self.active()) - set(map(self.now, answer.knows))

    def visible(self):
        return {pk: sentence for pk, sentence in self.sentences.items() if sentence.visible}

    def live(self, sentence, *kinds):
        events = [event for event in sentence.events if event.action not in self.undone]
        events.sort(key=lambda event: event.place)
        return [event for event in events if not kinds or event.kind in kinds]

    def agreed(self, answers):
        if len(answers) < 2:
            return next(iter(answers), None)
        readings = [self.read(answer.labels) for answer in answers]
        labels = {s: a.labels[s] for a, own in zip(answers, readings, strict=True) for s in own}
        if overlapping(labels) != set().union(*map(overlapping, readings)):
            return None
        for answer in answers:
            own, known = self.read(answer.labels), set(map(self.now, answer.knows))
            for term, label in self.read(labels).items():
                could = label in known and all(each in own for each in terms_of(term))
                if own.get(term) != label and (term in own or could):
                    return None
        live = set(labels)
        for answer in answers:  # what rests on a hidden span stays, in case that is relabelled
            for slot, label in answer.labels.items():
                hidden = [t for t in terms_of(slot) if not self.now(answer.labels[t])]
                if hidden and live.isdisjoint(hidden):
                    labels |= {slot: label} | {term: answer.labels[term] for term in hidden}
        knows = frozenset().union(*(answer.knows for answer in answers))
        return Answer(labels, knows, any(answer.trusted for answer in answers))

    def replay(self, sentence):
        """Return everyone's latest answer, those with a say, and why they are in doubt."""
        latest, decided, since = {}, [], {}
        fixed, mended, doubts = set(), set(), set()
        for event in self.live(sentence):
            who, answer, standing = event.who, event.answer, [*decided, *since.values()]
            before = self.agreed(standing)
            if event.kind == "import" and answer:
                if not (event.repeats and self.repeated(who, answer, latest, before)):
                    latest[who] = since[who] = replace(answer, place=event.place)
                    doubts = set()
            elif event.kind == "save":
                if who in latest:
                    answer = Answer(answer.labels, answer.knows | latest[who].knows)
                latest[who] = replace(answer, place=event.place)
                start = before if event.completes else since.get(who)
                doubts = set() if event.edits is None else doubts - {"unfounded"}
                if event.completes and not before:
                    doubts.add("unfounded")
                is_alone = mended == {who} and not (since or before.trusted or event.completes)
                if event.edits is not None and is_alone and fixed.isdisjoint(words_of(event.edits)):
                    decided = [edited(before, event)]
                    continue
                if event.edits is not None and start:
                    answer = edited(start, event)
                stays_overruled = event.repeats and who not in since
                if not stays_overruled or self.agreed([*decided, answer]):
                    since[who] = answer
                if before and event.edits and self.agreed([*decided, *since.values()]):
                    doubts.add("changed alone")
            elif event.kind == "fix" and before:
                fixed, mended = fixed | words_of(event.edits), mended | since.keys()
                decided, since = [replace(before, labels=edit(before.labels, event))], {}
            elif event.kind == "decision":
                if before and event.edits is not None:
                    decided = [replace(edited(before, event), trusted=True)]
                else:
                    decided = self._over_a_dispute(event, standing)
                since, fixed, mended, doubts = {}, set(), set(), set()
        return latest, [*decided, *since.values()], doubts

    def _over_a_dispute(self, decision, standing):
        """The reviewer settles what they could see. In the rest, people differ as they did."""
        chosen, view = decision.answer, decision.view
        shown = [{s: each.labels[s] for s in as_shown(each.labels, view)} for each in standing]
        return [
            Answer(
                carried([*shown, each.labels], chosen.labels, view), each.knows | chosen.knows, True
            )
            for each in standing or [chosen]
        ]

    def repeated(self, who, answer, latest, accepted):
        """A file that names its author can repeat only them. Any other can repeat anyone."""
        known = [latest.get(who)] if who.isupper() else [*latest.values(), accepted]
        return [
            each for each in known if each and self.read(each.labels) == self.read(answer.labels)
        ]

    def outcome(self, sentence, *, needed, review):
        """Return its state, and its accepted answer or None."""
        latest, standing, doubts = self.replay(sentence)
        if not standing:
            return "open", None
        if not any(answer.trusted for answer in standing):
            if len(latest) < needed:
                return "partial", None
            if len(latest) == 1 and review:
                return "unreviewed", None
        agreed = self.agreed(standing)
        if agreed and ("unfounded" in doubts or (doubts and review)):
            return "unreviewed", None
        return "accepted" if agreed else "disputed", agreed

    def open_flags(self, sentence):
        """A decision answers every earlier flag. Sending back answers those that were open."""
        flags = set()
        for event in self.live(sentence):
            if event.kind == "flag":
                flags.add(event.action)
            flags = set() if event.kind == "decision" else flags - event.answers
        return flags

    def is_owed(self, sentence, who):
        """Whether it was given to a person, who has not saved it since."""
        owed = None
        for event in self.live(sentence):
            if event.who == who and event.kind in ("assign", "send back"):
                owed = event.kind
            elif event.who == who and event.kind == "requeue":
                owed = owed or event.kind
            elif (event.who, event.kind) == (who, "save") or (event.kind, owed) == (
                "decision",
                "send back",
            ):
                owed = None
        return owed is not None

    def undo(self, action):
        self.undone.add(action)
        for sentence in self.visible().values():
            if not self.replay(sentence)[1]:  # nothing is left to complete
                sentence.events = [event for event in sentence.events if event.kind != "requeue"]
            if not sentence.kept and not self.live(sentence, "import"):
                sentence.kept = bool(self.live(sentence, "save", "decision", "flag"))
                sentence.visible = sentence.kept
