import { memo, useMemo } from "react";
import { useProject } from "../app/project";
import { type Markup, overlaps } from "../markup";
import { labelName, labelStyle } from "../ui";
import { type Anchor, placeCaptions, roundedPath, routeArcs } from "./arcLayout";
import type { DraftSpan } from "./draft";
import type { Geometry } from "./geometry";
import { displayLabel } from "./labels";
import { relationKey, relationsOf } from "./relationEdits";
import { type LineMetrics, nestingLevels, riseOf, sameLine } from "./spanLayout";
import { textWidth } from "./textWidth";

/** The widest stretch of a span that no span inside it covers, so that an arc shows which it means. */
function anchorOf(geometry: Geometry, span: DraftSpan, inner: DraftSpan[], level: number) {
  const covered = inner.flatMap((other) => geometry.boxes(other));
  const boxes = geometry.boxes(span);
  const free = boxes.flatMap((box) => {
    const others = covered.filter((other) => sameLine(other, box));
    const starts = [box.left, ...others.map(({ left, width }) => left + width)];
    return starts.map((left) => {
      const ahead = others.filter((other) => other.left + other.width > left + 1);
      const right = Math.min(box.left + box.width, ...ahead.map((other) => other.left));
      return { left, width: right - left, middle: box.middle };
    });
  });
  const [widest] = free.filter(({ width }) => width > 4).sort((a, b) => b.width - a.width);
  const box = widest ?? boxes[0];
  return box && { ...box, rise: riseOf(level) };
}

function drawArcs(geometry: Geometry, markup: Markup<DraftSpan>, metrics: LineMetrics) {
  const { spans } = markup;
  const levels = nestingLevels(spans);
  const anchors = new Map<number, Anchor | undefined>();
  function anchor(id: number) {
    const at = spans.findIndex((span) => span.id === id);
    const [span, level = 0] = [spans[at], levels[at]];
    if (span && !anchors.has(id)) {
      const inner = spans.filter((other, i) => (levels[i] ?? 0) < level && overlaps(other, span));
      anchors.set(id, anchorOf(geometry, span, inner, level));
    }
    return anchors.get(id);
  }
  const links = relationsOf(markup).flatMap((relation) => {
    const [head, tail] = [anchor(relation.head), anchor(relation.tail)];
    return head && tail ? { head, tail, relation } : [];
  });
  const routes = routeArcs(links, { ...metrics, width: geometry.width });
  return links.map(({ relation }, at) => {
    const points = routes[at] ?? [];
    const [[x, y] = [0, 0], end = []] = [points[0], points.at(-1)];
    const tips = `M${end.join(" ")}l-4 -7h8zM${x - 2.5} ${y}a2.5 2.5 0 1 0 0 -.1z`;
    return { ...relation, key: relationKey(relation), points, path: roundedPath(points), tips };
  });
}

interface Props {
  geometry: Geometry;
  markup: Markup<DraftSpan>;
  metrics: LineMetrics;
  /** The relations that stand out. If there are any, the others fade. */
  focusedKeys: ReadonlySet<string>;
}

/** The relations, as arcs from a dot on the head to an arrow on the tail. */
export const ArcLayer = memo(function ArcLayer({ geometry, markup, metrics, focusedKeys }: Props) {
  const project = useProject();
  const arcs = useMemo(() => drawArcs(geometry, markup, metrics), [geometry, markup, metrics]);
  const hasFocus = focusedKeys.size > 0;
  const front = arcs.filter(({ key }) => !hasFocus || focusedKeys.has(key));
  const named = front.map(({ label: id, points }) => {
    const label = displayLabel(project, id);
    return { label, points, captionWidth: (textWidth(labelName(label)) * 11) / 12 };
  });
  const captions = placeCaptions(named, geometry.width, hasFocus);
  const drawn = (arc: (typeof arcs)[number], className: string) => (
    <g
      key={arc.key}
      className={className}
      style={labelStyle(displayLabel(project, arc.label))}
      data-relation={arc.key}
    >
      <path className="arc-reach" d={arc.path} />
      <path className="arc-line" d={arc.path} />
      <path className="arc-tips" d={arc.tips} />
    </g>
  );
  return (
    <svg className="arcs" aria-hidden>
      {arcs.map((arc) => drawn(arc, hasFocus ? "arc faded" : "arc"))}
      {hasFocus && <g>{front.map((arc) => drawn(arc, "arc-focus"))}</g>}
      {captions.map(
        (place, at) =>
          place && (
            <text
              key={front[at]?.key}
              className={hasFocus ? "focused" : undefined}
              x={place[0]}
              y={place[1] - 3}
            >
              {labelName(named[at]?.label)}
            </text>
          ),
      )}
    </svg>
  );
});
