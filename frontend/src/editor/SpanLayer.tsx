import { memo } from "react";
import { useProject } from "../app/project";
import { type Markup, overlaps } from "../markup";
import { labelName, labelStyle } from "../ui";
import type { DraftSpan } from "./draft";
import type { Box, Geometry } from "./geometry";
import { displayLabel } from "./labels";
import { describeSuggestion, isDoubtful, isSuggestion } from "./suggestions";

export const boxStyle = ({ left, width, middle }: Box) => ({ left, width, top: middle });

/** The spans are drawn again only each time the text has scrolled by this many pixels. */
export const SCROLL_STEP = 120;
/** Between two names, in pixels. */
const GAP = 2;
/** How far a name may stand out beside the text. */
const MARGIN = 14;

const sameLine = (a: Box, b: Box) => Math.abs(a.middle - b.middle) < 8;

const nameWidths = new Map<string, number>();

/** In pixels, with the font and padding of `.span-name`. */
function nameWidth(name: string) {
  let width = nameWidths.get(name);
  if (width === undefined) {
    const context = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
    context.font = `12px ${getComputedStyle(document.body).fontFamily}`;
    width = Math.ceil(context.measureText(name).width) + 8;
    nameWidths.set(name, width);
  }
  return width;
}

interface Props {
  geometry: Geometry;
  markup: Markup<DraftSpan>;
  currentId: number | undefined;
  /** How far the text is scrolled, in whole steps of `SCROLL_STEP`. */
  scrollSteps: number;
}

/** The spans, drawn behind the text with their names between the lines. */
export const SpanLayer = memo(function SpanLayer({
  geometry,
  markup,
  currentId,
  scrollSteps,
}: Props) {
  const project = useProject();
  let previousName: Box | undefined;
  // Drawing all the spans of a long record would take longer than a frame.
  const top = (scrollSteps - 2) * SCROLL_STEP;
  const inView = geometry.between(top, top + 2 * SCROLL_STEP + innerHeight);
  return markup.spans.map((span, index) => {
    if (!overlaps(span, inView)) return null;
    const boxes = geometry.boxes(span);
    const [first] = boxes;
    if (!first) return null;
    const label = displayLabel(project, span.label);
    const name = labelName(label);
    const suggested = isSuggestion(span);
    const doubtful = isDoubtful(span);
    const caption = doubtful ? `? ${name}` : name;

    // A name starts under its span. Short of room, it starts earlier, and only then is it cut.
    const following = markup.spans[index + 1];
    const next = following && geometry.boxes(following)[0];
    const limit = (next && sameLine(next, first) ? next.left : geometry.width + MARGIN) - GAP;
    const free =
      previousName && sameLine(previousName, first)
        ? previousName.left + previousName.width + GAP
        : -MARGIN;
    const width = Math.min(nameWidth(caption), limit - free);
    const left = Math.max(free, Math.min(first.left, limit - width));
    previousName = { left, width, middle: first.middle };
    return (
      <div
        key={span.id}
        className={`span${suggested ? " suggested" : ""}${doubtful ? " doubtful" : ""}${span.id === currentId ? " current" : ""}`}
        style={labelStyle(label)}
        data-id={span.id}
        data-start={span.start}
        data-text={geometry.text.slice(span.start, span.end)}
      >
        {boxes.map((box, at) => (
          <i
            key={box.middle}
            className={`span-box${at > 0 ? " runs-in" : ""}${at < boxes.length - 1 ? " runs-on" : ""}`}
            style={boxStyle(box)}
          />
        ))}
        <span
          className="span-name"
          style={boxStyle(previousName)}
          title={suggested ? `${name} · ${describeSuggestion(span)}` : name}
        >
          {caption}
        </span>
      </div>
    );
  });
});
