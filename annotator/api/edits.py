"""Settings that two people edit at once: both edits apply, or the later one is refused.

An edit may carry `base`, the values that its author saw. Without that, it overwrites.
"""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from annotator.api.errors import Conflict
from annotator.api.fields import Serializer
from annotator.api.line_merge import Lines, changed_lines, merge_lines
from annotator.api.wording import PROSE_FIELDS, describe_change
from nermodels.messages import Message

#: Comparing lines takes quadratic time at worst, so longer prose is compared as a whole.
MAX_MERGED_LINES = 3000


def base_field() -> serializers.DictField:
    return serializers.DictField(
        required=False,
        write_only=True,
        help_text="The values that you saw. With it, a change that someone has made since is kept:"
        " it is merged with yours or, if both changed the same thing, the answer is 409.",
    )


def resolve_edit(serializer: Serializer, row: Any, edit: Mapping[str, Any]) -> dict[str, Any]:
    """The changes to make to `row`, which the caller has locked. `serializer` has its fields.

    The `Conflict` holds the `current` settings, and the edit as it would be `merged` into them.
    """
    base = edit.get("base", {})
    current = serializer.to_representation(row)
    changes, merged, clashes = {}, {}, []
    for field, value in edit.items():
        if field == "base":
            continue
        now = current[field]
        seen = base.get(field, now)
        mine = None if value is None else serializer.fields[field].to_representation(value)
        if mine in (seen, now):
            continue
        if now != seen:
            mine, clash = _merge(field, seen, mine, now)
            value = mine
            if clash:
                clashes.append(clash)
        changes[field], merged[field] = value, mine
    if clashes:
        en, zh = ("\n".join(lines) for lines in zip(*clashes, strict=True))
        raise Conflict(
            f"Not saved, because someone changed this while you were editing:\n{en}",
            f"未保存，因为在您编辑期间有人作了以下修改：\n{zh}",
            current=current,
            merged=merged,
        )
    return changes


def _merge(field: str, seen: Any, mine: Any, theirs: Any) -> tuple[Any, Message | None]:
    """Return the merged value and, if the two edits clash, what the other person did."""
    change = describe_change(field, seen, theirs)
    if field not in PROSE_FIELDS:
        return mine, change
    versions = [_lines(value) for value in (seen, mine, theirs)]
    if max(map(len, versions)) > MAX_MERGED_LINES:
        return mine, change
    lines, clashed = merge_lines(*versions)
    shown = "\n".join(changed_lines(versions[0], versions[2]))
    clash = Message(f"{change.en}\n{shown}", f"{change.zh}\n{shown}") if clashed else None
    return lines if isinstance(mine, list) else "\n".join(lines), clash


def _lines(value: Any) -> Lines:
    if isinstance(value, list):
        return [str(item) for item in value]
    text = str(value).strip()  # as a serializer's field trims what it is sent
    return text.replace("\r\n", "\n").split("\n") if text else []
