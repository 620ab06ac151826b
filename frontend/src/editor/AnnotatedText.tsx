import { type PointerEvent, type RefObject, useLayoutEffect, useRef, useState } from "react";
import type { Extent } from "../markup";
import type { ParsedCommand } from "./commandLine";
import * as edit from "./draft";
import { dragSelection, type Geometry, type Hit, nearestOffset } from "./geometry";
import { boxStyle, SpanLayer } from "./SpanLayer";
import type { Text } from "./text";

interface Props {
  text: Text;
  textRef: RefObject<HTMLDivElement | null>;
  geometry: Geometry | undefined;
  draft: edit.Draft;
  preview: ParsedCommand | undefined;
  scrollSteps: number;
  onChange: (draft: edit.Draft) => void;
}

/** Pixels that a click may slip before it is a drag. */
const DRAG_THRESHOLD = 5;

/**
 * The text is one untouched text node, and all else is drawn behind it from its measurements.
 * So no span can move a character, and a long record costs little more than a short one.
 */
export function AnnotatedText(props: Props) {
  const { text, textRef, geometry, draft, preview, scrollSteps, onChange } = props;
  const drag = useRef<{ from: Hit; x: number; y: number; moved: boolean }>(null);
  const [resizing, setResizing] = useState<{ edge: edit.Edge; to: number }>();
  const caretRef = useRef<HTMLElement>(null);
  const picked = edit.pickedSpan(draft);
  const cursor = preview?.cursor ?? draft.cursor;
  const { markup } = preview ? edit.addSpans(draft, preview.spans, cursor) : draft;

  useLayoutEffect(() => {
    if (cursor > 0 || draft.cursorPlaced) caretRef.current?.scrollIntoView({ block: "nearest" });
  }, [cursor, draft.cursorPlaced]);

  /** A label whose key was pressed beforehand is applied as soon as text is selected. */
  const finishSelection = (next: edit.Draft) =>
    onChange(
      next.pendingLabel !== null && edit.selection(next)
        ? edit.applyLabel(next, text, next.pendingLabel)
        : next,
    );

  function onPointerDown(event: PointerEvent<HTMLElement>) {
    if (!geometry || event.button !== 0) return;
    const target = event.target as HTMLElement;
    const clickedId = target.closest<HTMLElement>(".span")?.dataset.id;
    const clicked = markup.spans.find(({ id }) => String(id) === clickedId);
    if (clicked) return onChange(edit.pickSpan(draft, clicked));
    event.currentTarget.setPointerCapture(event.pointerId);
    const edge = target.dataset.edge as edit.Edge | undefined;
    if (edge && picked) return setResizing({ edge, to: picked[edge] });
    const from = geometry.hitPointer(event);
    if (event.shiftKey)
      return finishSelection(edit.select(draft, draft.anchor, nearestOffset(from)));
    drag.current = { from, x: event.clientX, y: event.clientY, moved: false };
  }

  function onPointerMove(event: PointerEvent) {
    if (!geometry) return;
    if (resizing)
      return setResizing({ ...resizing, to: nearestOffset(geometry.hitPointer(event)) });
    const started = drag.current;
    if (!started) return;
    started.moved ||=
      Math.hypot(event.clientX - started.x, event.clientY - started.y) > DRAG_THRESHOLD;
    if (started.moved)
      onChange(edit.select(draft, ...dragSelection(started.from, geometry.hitPointer(event))));
  }

  function onPointerUp(event: PointerEvent) {
    const started = drag.current;
    endDrag();
    if (resizing && picked)
      return onChange(edit.resize(draft, text, picked, resizing.edge, resizing.to));
    if (!started || !geometry) return;
    if (started.moved)
      return finishSelection(
        edit.select(draft, ...dragSelection(started.from, geometry.hitPointer(event))),
      );
    // A click picks the span under it, and never the span beside it.
    const beside = markup.spans.some(
      ({ start, end }) => start === started.from.end || end === started.from.end,
    );
    onChange(edit.select(draft, beside ? started.from.start : nearestOffset(started.from)));
  }

  function endDrag() {
    drag.current = null;
    setResizing(undefined);
  }

  const highlight = (extent: Extent | undefined, className: string) =>
    extent &&
    geometry
      ?.boxes(extent)
      .map((box) => (
        <i key={`${box.left} ${box.middle}`} className={className} style={boxStyle(box)} />
      ));
  const resized = picked && { ...picked, ...(resizing && { [resizing.edge]: resizing.to }) };
  const handles = resized && resized.start < resized.end ? geometry?.boxes(resized) : undefined;
  const [first, last] = [handles?.[0], handles?.at(-1)];
  const caret = geometry?.caret(cursor);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the editor around it takes the keys
    <div
      className="annotated"
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onPointerCancel={endDrag}
      onDoubleClick={(event) => {
        const word = geometry && text.wordAt(geometry.hitPointer(event).start);
        if (word) finishSelection(edit.select(draft, word.start, word.end));
      }}
    >
      <div className="annotated-layer" aria-hidden>
        {geometry && (
          <SpanLayer
            geometry={geometry}
            markup={markup}
            currentId={edit.currentSpan(draft)?.id}
            scrollSteps={scrollSteps}
          />
        )}
        {highlight(
          edit.selection(draft) ?? preview?.counted ?? (resizing && handles && resized),
          "annotated-selection",
        )}
        {preview?.spans.map((span) => highlight(span, "annotated-planned"))}
        {caret && <i ref={caretRef} className="annotated-caret" style={boxStyle(caret)} />}
        {first && (
          <i
            className="annotated-handle"
            data-edge="start"
            style={{ left: first.left, top: first.middle }}
          />
        )}
        {last && (
          <i
            className="annotated-handle"
            data-edge="end"
            style={{ left: last.left + last.width, top: last.middle }}
          />
        )}
      </div>
      <div ref={textRef} className="annotated-text" lang="zh-Hans">
        {text.value}
      </div>
    </div>
  );
}
