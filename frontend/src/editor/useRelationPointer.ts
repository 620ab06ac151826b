import { type PointerEvent, useRef, useState } from "react";
import { spansOverlapping } from "../markup";
import { type Draft, pickSpan } from "./draft";
import { type Geometry, isDrag, type Pointer } from "./geometry";
import * as relate from "./relationEdits";
import type { RelationFocus } from "./useRelationFocus";

const idAt = (element: Element | null) => {
  const id = element?.closest<HTMLElement>("[data-id]")?.dataset.id;
  return id === undefined ? undefined : Number(id);
};
const relationAt = (element: Element) =>
  element.closest<SVGElement>("[data-relation]")?.dataset.relation;

/**
 * The mouse's part in relations: a drag from a span's name, a click on a target, and a click on an
 * arc. Each handler returns true if it took the event.
 */
export function useRelationPointer(
  draft: Draft,
  geometry: Geometry | undefined,
  focus: RelationFocus,
  onChange: (draft: Draft) => void,
) {
  const pressed = useRef<Pointer & { id: number; moved?: true }>(null);
  /** The end of the line that follows a drag. */
  const [dragged, setDragged] = useState<{ x: number; y: number }>();

  /** The span whose name or key is at a point, or else the innermost target whose words are. */
  function spanAt(point: Pointer) {
    const named = idAt(document.elementFromPoint(point.clientX, point.clientY));
    const character = geometry?.characterUnder(point);
    if (named !== undefined || !character) return named;
    const spans = spansOverlapping(draft.markup, character)
      .filter(({ id }) => id !== draft.relating?.from)
      .sort((a, b) => a.end - a.start - (b.end - b.start));
    return (spans.find(({ id }) => focus.litIds?.has(id)) ?? spans[0])?.id;
  }

  function onPointerDown(event: PointerEvent) {
    if (draft.rules.relations.length === 0) return false;
    if (draft.relating) {
      const id = spanAt(event);
      const cancels = id === undefined || id === draft.relating.from;
      onChange(cancels ? relate.cancelRelation(draft) : relate.relateTo(draft, id));
      return true;
    }
    const target = event.target as Element;
    const [id, key] = [idAt(target), relationAt(target)];
    if (id !== undefined) pressed.current = { id, clientX: event.clientX, clientY: event.clientY };
    const relation = focus.relations.find((it) => relate.relationKey(it) === key);
    if (relation) onChange(relate.pickRelation(draft, relation));
    return relation !== undefined;
  }

  function onPointerMove(event: PointerEvent) {
    if (draft.rules.relations.length === 0) return false;
    if (event.buttons === 0) {
      pressed.current = null;
      focus.hover(idAt(event.target as Element) ?? relationAt(event.target as Element));
    }
    const from = pressed.current;
    if (!from) return false;
    const span = relate.spanById(draft.markup, from.id);
    if (span && !from.moved && isDrag(from, event)) {
      from.moved = true;
      event.currentTarget.setPointerCapture(event.pointerId);
      onChange(relate.startRelation(pickSpan(draft, span)));
    }
    if (from.moved) setDragged(geometry?.inText(event));
    return true;
  }

  function onPointerUp(event: PointerEvent) {
    const from = pressed.current;
    cancel();
    if (!from?.moved || !draft.relating) return false;
    const id = spanAt(event);
    if (id === from.id) onChange(relate.cancelRelation(draft));
    // After a drag that ends on no span the targets stay on offer, since they may be off the screen.
    else if (id !== undefined) onChange(relate.relateTo(draft, id));
    return true;
  }

  function cancel() {
    pressed.current = null;
    setDragged(undefined);
  }

  return { dragged, onPointerDown, onPointerMove, onPointerUp, cancel };
}
