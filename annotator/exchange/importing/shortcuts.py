"""Giving labels the shortcut keys of a YEDDA configuration, and giving the old ones back on undo.

People who come from YEDDA type its keys without looking, so they win over the project's.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from annotator.corpus.models import Changeset
from annotator.exchange.importing.label_mapping import LabelName
from annotator.labelling.import_details import import_details
from annotator.projects.labels import KEYS, active_labels, free_key
from annotator.projects.models import Label
from nermodels.layers import LabelKind
from nermodels.messages import Message

#: From a project's label to the keys that the files ask for, in their order.
RequestedKeys = Mapping[LabelName, list[str]]


def plan_keys(
    present: Mapping[LabelName, str], new: Iterable[LabelName], requested: RequestedKeys
) -> dict[LabelName, str]:
    """The key of each label, present or new, once the import is made."""
    plan: dict[LabelName, str] = {}
    for name, keys in requested.items():
        if key := next((k for k in keys if _is_usable(k) and k not in plan.values()), ""):
            plan[name] = key
    taken = set(plan.values())
    plan = {name: key for name, key in present.items() if key not in taken} | plan
    for label in sorted((*present, *new), key=lambda label: label.kind != LabelKind.SPAN):
        if label not in plan:
            # A key that was another label's a moment ago would be pressed out of habit.
            taken = set(plan.values())
            key = free_key(label.name, taken | set(present.values()), label.kind)
            plan[label] = key or free_key(label.name, taken, label.kind)
    return plan


def _name_of(label: Label) -> LabelName:
    return LabelName(LabelKind(label.kind), label.name)


def _is_usable(key: str) -> bool:
    return len(key) == 1 and key in KEYS


def describe_keys(
    labels: Sequence[Label], new: Iterable[LabelName], requested: RequestedKeys
) -> list[dict[str, Any]]:
    """For the preview: each label that the configuration names, or takes a key from."""
    present = {_name_of(label): label.key for label in labels}
    shown = {_name_of(label): Message(label.name_en, label.name_zh) for label in labels}
    plan = plan_keys(present, new, requested)
    owners = {key: shown.get(name, Message(name.name, name.name)) for name, key in plan.items()}
    rows = []
    for name, key in plan.items():
        before = present.get(name, "")
        notes = [_why_refused(each, owners) for each in requested.get(name, ()) if each != key]
        if before not in ("", key):
            owner = owners.get(before)
            notes.append(
                Message(
                    f"Its key {before} goes to {owner.en}.", f"原快捷键 {before} 改给“{owner.zh}”。"
                )
                if owner
                else Message(f"Its key was {before}.", f"原快捷键为 {before}。")
            )
        if notes or name in requested:
            note = " ".join(each.en for each in notes), "".join(each.zh for each in notes)
            rows.append({"label": name.name, "key": key, "note": note})
    return rows


def _why_refused(key: str, owners: Mapping[str, Message]) -> Message:
    if key == "q":
        return Message("Not q, which removes a span.", "不能用 q：它用于删除标注。")
    if key == "y":
        return Message("Not y, which confirms a suggestion.", "不能用 y：它用于确认建议。")
    if not _is_usable(key):
        return Message(f"Not {key}: a key is one letter.", f"不能用 {key}：快捷键须为单个字母。")
    if owner := owners.get(key):
        return Message(f"Not {key}, which {owner.en} has.", f"不能用 {key}：它已属于“{owner.zh}”。")
    return Message(f"Not {key} too: a label has one key.", f"不再另用 {key}：每个标签只有一个键。")


def give_keys(changeset: Changeset, new: Iterable[LabelName], requested: RequestedKeys) -> None:
    """Call it in the transaction that applies the import, once its new labels are active."""
    labels, new = {_name_of(each): each for each in active_labels(changeset.project)}, list(new)
    present = {name: label.key for name, label in labels.items() if name not in new}
    plan = plan_keys(present, new, requested)
    import_details(changeset)["keys"] = {
        str(labels[name].pk): [key, plan[name]]
        for name, key in present.items()
        if name in requested or key != plan[name]
    }
    changeset.save(update_fields=["details"])
    _set_keys({label.pk: plan[name] for name, label in labels.items() if label.key != plan[name]})


def take_back_keys(undone: Changeset) -> None:
    """A key stays if someone has changed it since, or if a later import asks for it."""
    changes = _key_changes(undone)
    imports = undone.project.changeset_set.filter(kind=undone.kind, state=Changeset.State.APPLIED)
    later = [c for c in imports.filter(pk__gt=undone.pk).order_by("pk") if _key_changes(c)]
    asked_for_later = {pk for each in later for pk in _key_changes(each)}
    now = {str(label.pk): label.key for label in active_labels(undone.project)}
    back = {
        pk: before
        for pk, (before, after) in changes.items()
        if now.get(pk) == after and pk not in asked_for_later
    }
    # An old key cannot come back while a label that keeps its key has it.
    while blocked := [
        pk
        for pk, key in back.items()
        if key and any(held == key and other not in back for other, held in now.items())
    ]:
        back = {pk: key for pk, key in back.items() if pk not in blocked}
    _set_keys({int(pk): key for pk, key in back.items()})
    for pk in changes.keys() - back.keys() if later else ():
        # The later import inherits the old key, to give it back when it is undone in turn.
        heir = next((each for each in later if pk in _key_changes(each)), later[-1])
        before, after = changes[pk]
        inherited = _key_changes(heir).setdefault(pk, [after, after])
        if inherited[0] == after:
            inherited[0] = before
            heir.save(update_fields=["details"])


def _key_changes(changeset: Changeset) -> dict[str, list[str]]:
    return import_details(changeset).get("keys", {})


def _set_keys(keys: Mapping[int, str]) -> None:
    for pk, key in keys.items():
        Label.objects.filter(pk=pk).update(key=key)
