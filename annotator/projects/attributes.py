"""An attribute is a flag, which is one label, or a choice, which is a label for each value.

Each name of a choice's value has the form `attribute=value`. The values share the first part.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from annotator.projects.models import Label
from nermodels.layers import LabelKind, attribute_of
from nermodels.messages import Message, UserError

#: The fields for a label's name in files, and for the names that the pages show in each language.
NAMES = ("name", "name_en", "name_zh")
#: In `name_parts`, this comes before the fields of the attribute's own names.
OF_ATTRIBUTE = "attribute_"


def is_choice_value(label: Label) -> bool:
    return label.kind == LabelKind.ATTRIBUTE and "=" in label.name


def other_values(label: Label, among: Iterable[Label]) -> list[Label]:
    """The other values of a label's choice. A label of any other sort has none."""
    return [
        other
        for other in among
        if is_choice_value(label) and is_choice_value(other) and other.pk != label.pk
        if attribute_of(other.name) == attribute_of(label.name)
    ]


def attribute_labels(
    *, values: Sequence[Mapping[str, Any]] = (), **attribute: Any
) -> list[dict[str, Any]]:
    """The labels to add for a choice or, without `values`, for a flag."""
    if any("=" in attribute.get(field, "") for field in NAMES):
        raise _equals_sign()
    if sum(bool(value.get("is_default")) for value in values) > 1:
        raise UserError("A choice has at most one default.", "单选属性最多有一个默认值。")
    if not values:
        return [{**attribute, "kind": LabelKind.ATTRIBUTE}]
    shared = {"applies_to": attribute.get("applies_to"), "kind": LabelKind.ATTRIBUTE}
    return [
        {**value, **shared}
        | {
            field: "=".join(part.get(field) or part["name"] for part in (attribute, value))
            for field in NAMES
        }
        for value in values
    ]


def complete_names(label: Label, like: Label | None) -> None:
    """Fill in the shown names. A choice's value takes its attribute's from `like`, if it must."""
    for field in NAMES[1:]:
        shown = getattr(label, field)
        if not is_choice_value(label):
            shown = shown or label.name
        elif "=" not in shown:
            attribute = attribute_of(getattr(like, field) if like else label.name)
            shown = f"{attribute}={shown or label.name.partition('=')[2]}"
        setattr(label, field, shown)


def name_parts(label: Label) -> dict[str, str]:
    """A label's names by field. Those of a choice's value are split in two."""
    parts = {field: getattr(label, field) for field in NAMES}
    for field in NAMES if is_choice_value(label) else ():
        parts[OF_ATTRIBUTE + field], _, parts[field] = parts[field].partition("=")
    return parts


def join_names(parts: Mapping[str, str]) -> dict[str, str]:
    """The inverse of `name_parts`."""
    return {
        field: "=".join(parts[key] for key in (OF_ATTRIBUTE + field, field) if key in parts)
        for field in NAMES
    }


def describe_labels(labels: Iterable[Label]) -> Message:
    """A list of their shown names, in which a choice is named once for all of its values."""
    names = [
        [parts.get(OF_ATTRIBUTE + field, parts[field]) for field in ("name_en", "name_zh")]
        for parts in map(name_parts, labels)
    ]
    en, zh = (dict.fromkeys(each[language] for each in names) for language in (0, 1))
    return Message(", ".join(en), "、".join(zh))


def check_attribute_names(label: Label, others: Sequence[Label]) -> None:
    """Refuse names of the wrong form, and a flag that is called what a choice is."""
    if label.kind != LabelKind.ATTRIBUTE:
        return
    if not is_choice_value(label):
        if "=" in label.name_en + label.name_zh:
            raise _equals_sign()
    elif not all(part.strip() for part in name_parts(label).values()):
        raise UserError(
            f"A choice's value is named attribute=value, unlike “{label.name}”.",
            f"单选属性的取值须写作“属性=取值”，“{label.name}”不符合。",
        )
    if any(is_choice_value(each) != is_choice_value(label) for each in namesakes(label, others)):
        name = attribute_of(label.name)
        raise UserError(
            f"“{name}” cannot be both a flag and a choice.", f"“{name}”不能既是开关又是单选属性。"
        )


def check_attribute_is_new(label: Label, others: Sequence[Label]) -> None:
    if namesakes(label, others):
        name = attribute_of(label.name)
        raise UserError(f"There is already an attribute named {name}.", f"已有名为“{name}”的属性。")


def check_renaming(was: Label, label: Label, others: Sequence[Label]) -> None:
    """Spans keep their values through a renaming, so it must leave the same values as rivals."""
    if is_choice_value(was) != is_choice_value(label):
        raise UserError(
            "Renaming cannot make a flag of a choice's value, or a value of a flag. Only a "
            "value's name has the form attribute=value.",
            "不能通过重命名把单选属性的取值变成开关，反之亦然。只有取值的名称写作“属性=取值”。",
        )
    name = attribute_of(label.name)
    if is_choice_value(label) and name != attribute_of(was.name) and namesakes(label, others):
        raise UserError(
            f"There is already an attribute named {name}, and a value cannot move to another one.",
            f"已有名为“{name}”的属性，而取值不能移到另一个属性下。",
        )


def namesakes(label: Label, others: Sequence[Label]) -> list[Label]:
    """The flags and values whose attribute has the name that this label's has."""
    name = attribute_of(label.name)
    return [a for a in others if a.kind == LabelKind.ATTRIBUTE and attribute_of(a.name) == name]


def _equals_sign() -> UserError:
    return UserError("An attribute's own name cannot hold “=”.", "属性本身的名称不能含“=”。")
