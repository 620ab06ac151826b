import { type PointerEvent, type RefObject, useLayoutEffect, useRef, useState } from "react";
import type { Plan } from "./command";
import * as edit from "./draft";
import { dragged, Geometry, type Hit, nearest } from "./geometry";
import { Marks, place } from "./Marks";
import type { Extent, Text } from "./text";

/** The geometry of the text in `element`, measured again when the text or its width changes. */
export function useGeometry(element: RefObject<HTMLElement | null>, text: Text) {
  const [geometry, setGeometry] = useState<Geometry>();
  useLayoutEffect(() => {
    const node = element.current;
    if (!node) return;
    let latest = new Geometry(node, text);
    setGeometry(latest);
    const observer = new ResizeObserver(() => {
      if (node.clientWidth === latest.width) return;
      latest = new Geometry(node, text);
      setGeometry(latest);
    });
    observer.observe(node);
    return () => observer.disconnect();
  }, [element, text]);
  return geometry?.text === text ? geometry : undefined;
}

interface Props {
  text: Text;
  textRef: RefObject<HTMLDivElement | null>;
  geometry: Geometry | undefined;
  draft: edit.Draft;
  preview: Plan | undefined;
  scrolled: number;
  onChange: (draft: edit.Draft) => void;
}

/** Pixels that a click may slip before it is a drag. */
const SLIP = 5;

/**
 * The text is one untouched text node, and all else is drawn behind it from its measurements.
 * So no span can move a character, and a long record costs little more than a short one.
 */
export function Canvas(props: Props) {
  const { text, textRef, geometry, draft, preview, scrolled, onChange } = props;
  const drag = useRef<{ from: Hit; x: number; y: number; moved: boolean }>(null);
  const [resizing, setResizing] = useState<{ edge: edit.Edge; to: number }>();
  const caretRef = useRef<HTMLElement>(null);
  const picked = edit.picked(draft);
  const cursor = preview?.cursor ?? draft.cursor;

  useLayoutEffect(() => {
    if (cursor > 0 || draft.placed) caretRef.current?.scrollIntoView({ block: "nearest" });
  }, [cursor, draft.placed]);

  const settle = (next: edit.Draft) =>
    onChange(
      next.armed !== null && edit.selection(next) ? edit.applyLabel(next, text, next.armed) : next,
    );

  function down(event: PointerEvent<HTMLElement>) {
    if (!geometry || event.button !== 0) return;
    const target = event.target as HTMLElement;
    const named = target.closest<HTMLElement>(".span")?.dataset.start;
    if (named) return onChange(edit.select(draft, Number(named)));
    event.currentTarget.setPointerCapture(event.pointerId);
    const edge = target.dataset.edge as edit.Edge | undefined;
    if (edge && picked) return setResizing({ edge, to: picked[edge] });
    const from = geometry.hitPointer(event);
    if (event.shiftKey) return settle(edit.select(draft, draft.anchor, nearest(from)));
    drag.current = { from, x: event.clientX, y: event.clientY, moved: false };
  }

  function move(event: PointerEvent) {
    if (!geometry) return;
    if (resizing) return setResizing({ ...resizing, to: nearest(geometry.hitPointer(event)) });
    const held = drag.current;
    if (!held) return;
    held.moved ||= Math.hypot(event.clientX - held.x, event.clientY - held.y) > SLIP;
    if (held.moved) onChange(edit.select(draft, ...dragged(held.from, geometry.hitPointer(event))));
  }

  function up(event: PointerEvent) {
    const held = drag.current;
    cancel();
    if (resizing && picked)
      return onChange(edit.resize(draft, text, picked, resizing.edge, resizing.to));
    if (!held || !geometry) return;
    if (held.moved)
      return settle(edit.select(draft, ...dragged(held.from, geometry.hitPointer(event))));
    // A click picks the span under it, and never the span beside it.
    const beside = draft.marks.some(
      ({ start, end }) => start === held.from.end || end === held.from.end,
    );
    onChange(edit.select(draft, beside ? held.from.start : nearest(held.from)));
  }

  function cancel() {
    drag.current = null;
    setResizing(undefined);
  }

  const shade = (extent: Extent | undefined, className: string) =>
    extent &&
    geometry
      ?.boxes(extent)
      .map((box) => (
        <i key={`${box.left} ${box.middle}`} className={className} style={place(box)} />
      ));
  const resized = picked && { ...picked, ...(resizing && { [resizing.edge]: resizing.to }) };
  const handles = resized && resized.start < resized.end ? geometry?.boxes(resized) : undefined;
  const [first, last] = [handles?.[0], handles?.at(-1)];
  const caret = geometry?.caret(cursor);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the editor around it takes the keys
    <div
      className="canvas"
      onPointerDown={down}
      onPointerMove={move}
      onPointerUp={up}
      onPointerCancel={cancel}
      onDoubleClick={(event) => {
        const word = geometry && text.wordAt(geometry.hitPointer(event).start);
        if (word) settle(edit.select(draft, word.start, word.end));
      }}
    >
      <div className="canvas-layer" aria-hidden>
        {geometry && (
          <Marks
            geometry={geometry}
            marks={preview ? preview.marks.reduce(edit.withMark, [...draft.marks]) : draft.marks}
            current={edit.current(draft)}
            scrolled={scrolled}
          />
        )}
        {shade(
          edit.selection(draft) ?? preview?.counted ?? (resizing && handles && resized),
          "canvas-selection",
        )}
        {preview?.marks.map((mark) => shade(mark, "canvas-planned"))}
        {caret && <i ref={caretRef} className="canvas-caret" style={place(caret)} />}
        {first && (
          <i
            className="canvas-handle"
            data-edge="start"
            style={{ left: first.left, top: first.middle }}
          />
        )}
        {last && (
          <i
            className="canvas-handle"
            data-edge="end"
            style={{ left: last.left + last.width, top: last.middle }}
          />
        )}
      </div>
      <div ref={textRef} className="canvas-text" lang="zh-Hans">
        {text.value}
      </div>
    </div>
  );
}
