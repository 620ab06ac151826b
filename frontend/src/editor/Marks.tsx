import { memo } from "react";
import { useProject } from "../app/project";
import { format, labelName, labelStyle, t } from "../ui";
import { isSuggestion, type Mark, overlaps } from "./draft";
import type { Box, Geometry } from "./geometry";
import { lookOf } from "./labels";

/** Below this confidence a suggestion is drawn so as to draw the eye. */
const DOUBT = 0.7;

export const isDoubtful = (mark: Mark) => isSuggestion(mark) && (mark.confidence ?? 1) < DOUBT;

const SOURCES: Record<string, string> = {
  lexicon: t("Lexicon", "词典"),
  import: t("Import", "导入"),
};

/** Where a suggestion came from, and how sure that source is. */
export function origin({ source = "", confidence }: Mark) {
  if (source === "recent") return t("Your last sentence", "您刚才的标注");
  if (source === "own") return t("Your earlier answers", "您之前的标注");
  if (source === "accepted") return t("Accepted earlier", "先前已采纳");
  const name = SOURCES[source] ?? source;
  return confidence == null ? name : `${name} · ${format.percent(confidence, 0)}`;
}

export const place = ({ left, width, middle }: Box) => ({ left, width, top: middle });

export const SCROLL_STEP = 120;
const GAP = 2;
/** How far a name may stand out beside the text. */
const MARGIN = 14;

const sameLine = (a: Box, b: Box) => Math.abs(a.middle - b.middle) < 8;

const nameWidths = new Map<string, number>();

/** In pixels, with the font and padding of `.span-name`. */
function nameWidth(name: string) {
  let width = nameWidths.get(name);
  if (width === undefined) {
    const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
    pen.font = `12px ${getComputedStyle(document.body).fontFamily}`;
    width = Math.ceil(pen.measureText(name).width) + 8;
    nameWidths.set(name, width);
  }
  return width;
}

interface Props {
  geometry: Geometry;
  marks: readonly Mark[];
  current: Mark | undefined;
  /** How far the text is scrolled, in whole steps of `SCROLL_STEP`. */
  scrolled: number;
}

/** The spans, drawn behind the text with their names between the lines. */
export const Marks = memo(function Marks({ geometry, marks, current, scrolled }: Props) {
  const project = useProject();
  let taken: Box | undefined;
  // Drawing all the spans of a long record would take longer than a frame.
  const top = (scrolled - 2) * SCROLL_STEP;
  const inView = geometry.between(top, top + 2 * SCROLL_STEP + innerHeight);
  return marks.map((mark, index) => {
    if (!overlaps(mark, inView)) return null;
    const boxes = geometry.boxes(mark);
    const [first] = boxes;
    if (!first) return null;
    const look = lookOf(project, mark.label);
    const name = labelName(look);
    const suggested = isSuggestion(mark);
    const doubtful = isDoubtful(mark);
    const caption = doubtful ? `? ${name}` : name;

    // A name starts under its span. Short of room, it starts earlier, and only then is it cut.
    const following = marks[index + 1];
    const next = following && geometry.boxes(following)[0];
    const limit = (next && sameLine(next, first) ? next.left : geometry.width + MARGIN) - GAP;
    const free = taken && sameLine(taken, first) ? taken.left + taken.width + GAP : -MARGIN;
    const width = Math.min(nameWidth(caption), limit - free);
    const left = Math.max(free, Math.min(first.left, limit - width));
    taken = { left, width, middle: first.middle };
    return (
      <div
        key={mark.start}
        className={`span${suggested ? " suggested" : ""}${doubtful ? " doubtful" : ""}${mark === current ? " current" : ""}`}
        style={labelStyle(look)}
        data-start={mark.start}
        data-end={mark.end}
        data-text={geometry.text.slice(mark.start, mark.end)}
      >
        {boxes.map((box, at) => (
          <i
            key={box.middle}
            className={`span-box${at > 0 ? " runs-in" : ""}${at < boxes.length - 1 ? " runs-on" : ""}`}
            style={place(box)}
          />
        ))}
        <span
          className="span-name"
          style={place(taken)}
          title={suggested ? `${name} · ${origin(mark)}` : name}
        >
          {caption}
        </span>
      </div>
    );
  });
});
