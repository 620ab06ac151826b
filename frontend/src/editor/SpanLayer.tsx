import { type CSSProperties, memo } from "react";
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
  const names = markup.spans.flatMap((span, at) => {
    const box = overlaps(span, inView) && geometry.boxes(span)[0];
    if (!box) return [];
    const label = displayLabel(project, span.label);
    const caption = isDoubtful(span) ? `? ${labelName(label)}` : labelName(label);
    const tags = rules.markedValues(span).map((id) => valueName(displayLabel(project, id)));
    const [code, ...more] = span.codes ?? [];
    if (code) tags.push(more.length > 0 ? `${code} +${more.length}` : code);
    const width = [caption, ...tags].reduce((sum, words) => sum + textWidth(words) + PADDING, 0);
    const level = levels[at] ?? 0;
    const row = Math.min(level, rows - 1);
    return { span, label, caption, tags, level, boxRow: row, box, row, left: box.left, width };
  });
  placeNames(names, rows, geometry.width);

  return names.map(({ span, label, caption, tags, level, box, boxRow, row, left, width }) => {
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
    const stacked = level + row > 0 && {
      "--rise": `${riseOf(level)}px`,
      "--drop": `${boxRow * ROW}px`,
      "--name-drop": `${row * ROW}px`,
    };
    const title = [labelName(label), ...tags, suggested && describeSuggestion(span)];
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
        {row > boxRow && (
          <i className="span-stem" style={{ left: Math.max(left, box.left), top: box.middle }} />
        )}
        <span
          className="span-name"
          style={{ left, width, top: box.middle }}
          title={title.filter(Boolean).join(" · ")}
        >
          {tags.length > 0 ? <span>{caption}</span> : caption}
          {tags.map((tag, at) => (
            <b key={at}>{tag}</b>
          ))}
        </span>
      </div>
    );
  });
});
