import { useMemo, useState } from "react";
import { currentSpan, type Draft } from "./draft";
import { openTargets, relationKey, relationsOf, touches } from "./relationEdits";

/** What the pointer is over: a span's id, or a `relationKey`. */
export type Hovered = number | string | undefined;

export type RelationFocus = ReturnType<typeof useRelationFocus>;

/**
 * Which relations and spans stand out, in the text and in the list alike: those of what the pointer
 * is over, or else the picked relation, or else those of the current span.
 */
export function useRelationFocus(draft: Draft) {
  const { markup, rules, relating } = draft;
  const [pointer, setPointer] = useState<{ over: Hovered; draft: Draft }>();
  // A pointer that merely rests somewhere must not hide what the keys have just picked.
  const hovered = pointer?.draft === draft ? pointer.over : undefined;
  const picked = draft.relation && relationKey(draft.relation);
  const current = currentSpan(draft)?.id;
  const relations = useMemo(() => relationsOf(markup), [markup]);
  const focus = useMemo(() => {
    const of = (subject: Hovered) =>
      relations.filter((it) => relationKey(it) === subject || touches(it, subject as number));
    const subjects = relating ? [relating.from] : [hovered, picked, current];
    const focused = subjects.map(of).find((found) => found.length > 0) ?? [];
    const targets = openTargets(draft);
    const lit = relating
      ? [relating.from, relating.to ?? -1, ...targets.map(({ span }) => span.id)]
      : focused.flatMap(({ head, tail }) => [head, tail]);
    const litIds = lit.length > 0 ? new Set(lit) : undefined;
    return { focusedKeys: new Set(focused.map(relationKey)), targets, litIds };
  }, [relations, rules, relating, hovered, picked, current]);
  return {
    relations,
    ...focus,
    pickedKey: picked,
    hover: (over: Hovered) => over === hovered || setPointer({ over, draft }),
  };
}
