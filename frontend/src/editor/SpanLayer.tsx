import { type CSSProperties, Fragment, memo } from "react";
import { useProject } from "../app/project";
import { type Markup, overlaps } from "../markup";
import { labelName, labelStyle, valueName } from "../ui";
import type { DraftSpan } from "./draft";
import type { Box, Geometry } from "./geometry";
import { displayLabel } from "./labels";
import type { Rules } from "./rules";
import { lineMetrics, nestingLevels, placeNames, ROW, riseOf } from "./spanLayout";
import { describeSuggestion, isDoubtful, isSuggestion } from "./suggestions";
import { textWidth } from "./textWidth";

export const boxStyle = ({ left, width, middle }: Box) => ({ left, width, top: middle });

/** The spans are drawn again only each time the text has scrolled by this many pixels. */
export const SCROLL_STEP = 120;
/** The padding of `.span-name`, and of each tag in it. */
const PADDING = 8;

interface Props {
  geometry: Geometry;
  markup: Markup<DraftSpan>;
  rules: Rules;
  currentId: number | undefined;
  /** The spans that stand out: the ends of the relations in focus, or the targets of a new one. */
  litIds: ReadonlySet<number> | undefined;
  /** How far the text is scrolled, in whole steps of `SCROLL_STEP`. */
  scrollSteps: number;
}

/** The spans, drawn behind the text with their names between the lines. */
export const SpanLayer = memo(function SpanLayer(props: Props) {
  const { geometry, markup, rules, currentId, litIds, scrollSteps } = props;
  const project = useProject();
  const { rows } = lineMetrics(rules);
  // Drawing all the spans of a long record would take longer than a frame.
  const top = (scrollSteps - 2) * SCROLL_STEP;
  const inView = geometry.between(top, top + 2 * SCROLL_STEP + innerHeight);
  const levels = nestingLevels(markup.spans);
  const drawn = markup.spans.flatMap((span, at) => {
    const box = overlaps(span, inView) && geometry.boxes(span)[0];
    if (!box) return [];
    const label = displayLabel(project, span.label);
    const level = levels[at] ?? 0;
    const boxRow = Math.min(level, rows - 1);
    const values = rules.markedValues(span).map((id) => valueName(displayLabel(project, id)));
    const [code, ...more] = span.codes ?? [];
    const codes = code ? [more.length > 0 ? `${code} +${more.length}` : code] : [];
    const caption = isDoubtful(span) ? `? ${labelName(label)}` : labelName(label);
    // Values and codes go under the name, since beside it they would stand under the next span.
    const parts = [[caption], values, codes].filter((part) => part.length > 0);
    const isEnclosed = (other: DraftSpan, i: number) =>
      (levels[i] ?? 0) > level && overlaps(other, span);
    const room = parts.length > 1 && markup.spans.some(isEnclosed) ? 1 : rows - boxRow;
    if (parts.length > room) parts.push(parts.splice(room - 1).flat());
    const names = parts.map((words, down) => ({
      words,
      box,
      row: boxRow + down,
      keepsRow: parts.length > 1,
      left: box.left,
      width: words.reduce((sum, word) => sum + textWidth(word) + PADDING, 0),
    }));
    return { span, label, level, boxRow, names, marks: [...values, ...(span.codes ?? [])] };
  });
  placeNames(
    drawn.flatMap(({ names }) => names),
    rows,
    geometry.width,
  );

  return drawn.map(({ span, label, level, boxRow, names, marks }) => {
    const boxes = geometry.boxes(span);
    const suggested = isSuggestion(span);
    const classes = [
      "span",
      suggested && "suggested",
      isDoubtful(span) && "doubtful",
      level > 0 && "enclosing",
      span.id === currentId && "current",
      litIds?.has(span.id) && "lit",
    ];
    const stacked = level > 0 && { "--rise": `${riseOf(level)}px`, "--drop": `${boxRow * ROW}px` };
    const title = [labelName(label), ...marks, suggested && describeSuggestion(span)];
    return (
      <div
        key={span.id}
        className={classes.filter(Boolean).join(" ")}
        style={{ ...labelStyle(label), ...stacked } as CSSProperties}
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
        {names.map(({ words, box, row, left, width }, at) => (
          <Fragment key={at}>
            {at === 0 && row > boxRow && (
              <i
                className="span-stem"
                style={{
                  left: Math.max(left, box.left),
                  top: box.middle,
                  height: (row - boxRow) * ROW,
                }}
              />
            )}
            <span
              className={at === 0 ? "span-name" : "span-name span-marks"}
              style={{ left, width, top: box.middle + row * ROW }}
              title={title.filter(Boolean).join(" · ")}
            >
              {at === 0 && (words.length > 1 ? <span>{words[0]}</span> : words[0])}
              {words.slice(at === 0 ? 1 : 0).map((word, i) => (
                <b key={i}>{word}</b>
              ))}
            </span>
          </Fragment>
        ))}
      </div>
    );
  });
});
