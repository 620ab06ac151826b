import {
  type CSSProperties,
  type PointerEvent,
  type RefObject,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import type { Extent } from "../markup";
import { ArcLayer } from "./ArcLayer";
import type { ParsedCommand } from "./commandLine";
import * as edit from "./draft";
import {
  dragSelection,
  type Geometry,
  type Hit,
  isDrag,
  nearestOffset,
  type Pointer,
} from "./geometry";
import { spanById } from "./relationEdits";
import { boxStyle, SpanLayer } from "./SpanLayer";
import type { LineMetrics } from "./spanLayout";
import { TargetKeys } from "./TargetKeys";
import type { Text } from "./text";
import type { RelationFocus } from "./useRelationFocus";
import { useRelationPointer } from "./useRelationPointer";

interface Props {
  text: Text;
  textRef: RefObject<HTMLDivElement | null>;
  geometry: Geometry | undefined;
  metrics: LineMetrics;
  draft: edit.Draft;
  focus: RelationFocus;
  preview: ParsedCommand | undefined;
  scrollSteps: number;
  onChange: (draft: edit.Draft) => void;
}

/**
 * The text is one untouched text node, and all else is drawn behind it from its measurements.
 * So no span can move a character, and a long record costs little more than a short one.
 */
export function AnnotatedText(props: Props) {
  const { text, textRef, geometry, metrics, draft, focus, preview, scrollSteps, onChange } = props;
  const drag = useRef<{ from: Hit; at: Pointer; moved: boolean }>(null);
  const relationPointer = useRelationPointer(draft, geometry, focus, onChange);
  const { rules, relating } = draft;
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
    if (!geometry || event.button !== 0 || relationPointer.onPointerDown(event)) return;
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
    drag.current = { from, at: event.nativeEvent, moved: false };
  }

  function onPointerMove(event: PointerEvent) {
    if (!geometry || relationPointer.onPointerMove(event)) return;
    if (resizing)
      return setResizing({ ...resizing, to: nearestOffset(geometry.hitPointer(event)) });
    const started = drag.current;
    if (!started) return;
    started.moved ||= isDrag(started.at, event);
    if (started.moved)
      onChange(edit.select(draft, ...dragSelection(started.from, geometry.hitPointer(event))));
  }

  function onPointerUp(event: PointerEvent) {
    if (relationPointer.onPointerUp(event)) return;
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
    relationPointer.cancel();
  }

  const highlight = (extent: Extent | undefined, className: string) =>
    extent &&
    geometry
      ?.boxes(extent)
      .map((box) => (
        <i key={`${box.left} ${box.middle}`} className={className} style={boxStyle(box)} />
      ));
  const resized = picked &&
    !rules.spansFixed &&
    !relating && { ...picked, ...(resizing && { [resizing.edge]: resizing.to }) };
  const handles = resized && resized.start < resized.end ? geometry?.boxes(resized) : undefined;
  const [first, last] = [handles?.[0], handles?.at(-1)];
  const caret = geometry?.caret(cursor);
  const { dragged } = relationPointer;
  const head = dragged && spanById(markup, relating?.from);
  const origin = head && geometry?.boxes(head)[0];
  const style = {
    fontSize: metrics.fontSize,
    lineHeight: `${metrics.lineHeight}px`,
    "--half": `${metrics.half}px`,
  };

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the editor around it takes the keys
    <div
      className={relating ? "annotated relating" : "annotated"}
      style={style as CSSProperties}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onPointerCancel={endDrag}
      onPointerLeave={() => focus.hover(undefined)}
      onDoubleClick={(event) => {
        if (draft.relation || relating) return; // the clicks were meant for a relation
        const word = geometry && text.wordAt(geometry.hitPointer(event).start);
        if (word) finishSelection(edit.select(draft, word.start, word.end));
      }}
    >
      <div className="annotated-layer" aria-hidden>
        {geometry && (
          <SpanLayer
            geometry={geometry}
            markup={markup}
            rules={rules}
            litIds={focus.litIds}
            currentId={edit.currentSpan(draft)?.id}
            scrollSteps={scrollSteps}
          />
        )}
        {geometry && focus.relations.length > 0 && (
          <ArcLayer {...{ geometry, markup, metrics }} focusedKeys={focus.focusedKeys} />
        )}
        {geometry && relating && (
          <TargetKeys geometry={geometry} targets={focus.targets} aim={relating.aim} />
        )}
        {origin && (
          <svg className="arcs arc-dragged" aria-hidden>
            <path
              d={`M${origin.left + origin.width / 2} ${origin.middle + metrics.half}L${dragged.x} ${dragged.y}`}
            />
          </svg>
        )}
        {highlight(
          edit.selection(draft) ??
            preview?.counted ??
            ((resizing && handles && resized) || undefined),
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
