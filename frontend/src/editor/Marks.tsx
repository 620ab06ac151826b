import { memo } from "react";
import { format, labelName, labelStyle, t } from "../ui";
import type { LabelLook } from "../ui/labels";
import { isSuggestion, type Mark } from "./draft";
import type { Box, Geometry } from "./geometry";

/** Below this confidence a suggestion is drawn so as to draw the eye. */
const DOUBT = 0.7;

export const isDoubtful = (mark: Mark) => isSuggestion(mark) && (mark.confidence ?? 1) < DOUBT;

const SOURCES: Record<string, string> = {
  lexicon: t("Lexicon", "词典"),
  import: t("Import", "导入"),
  model: t("Model", "模型"),
  crf: "CRF",
};

/** Where a suggestion came from, and how sure that source is. */
export function origin({ source = "", confidence }: Mark) {
  if (source === "recent") return t("Your last sentence", "您刚才的标注");
  if (source === "accepted") return t("Accepted earlier", "先前已采纳");
  const name = SOURCES[source] ?? source;
  return confidence == null ? name : `${name} ${format.percent(confidence, 0)}`;
}

export const place = ({ left, width, middle }: Box) => ({ left, width, top: middle });

interface Props {
  geometry: Geometry;
  marks: readonly Mark[];
  labels: readonly LabelLook[];
  current: Mark | undefined;
}

/** The spans, drawn behind the text with their names between the lines. */
export const Marks = memo(function Marks({ geometry, marks, labels, current }: Props) {
  const looks = new Map(
    labels.map((label) => [label.id, { name: labelName(label), style: labelStyle(label) }]),
  );
  return marks.map((mark, index) => {
    const boxes = geometry.boxes(mark);
    const [first] = boxes;
    if (!first) return null;
    const following = marks[index + 1];
    const next = following && geometry.boxes(following)[0];
    // A name may run on under plain text, but not into the next name.
    const limit =
      next && Math.abs(next.middle - first.middle) < 8 ? next.left : geometry.width + 24;
    const { name = "?", style = labelStyle(undefined) } = looks.get(mark.label) ?? {};
    const suggested = isSuggestion(mark);
    const doubtful = isDoubtful(mark);
    return (
      <div
        key={mark.start}
        className={`span${suggested ? " suggested" : ""}${doubtful ? " doubtful" : ""}${mark === current ? " current" : ""}`}
        style={style}
        data-start={mark.start}
        data-end={mark.end}
        data-text={geometry.text.slice(mark.start, mark.end)}
      >
        {boxes.map((box) => (
          <i key={box.middle} className="span-box" style={place(box)} />
        ))}
        <span
          className="span-name"
          style={{ left: first.left, top: first.middle, maxWidth: limit - first.left - 2 }}
          title={suggested ? `${name} · ${origin(mark)}` : name}
        >
          {doubtful ? `? ${name}` : name}
        </span>
      </div>
    );
  });
});
