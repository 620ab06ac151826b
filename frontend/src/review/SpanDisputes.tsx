import { Fragment } from "react";
import { useProject } from "../app/project";
import { type Extent, type Markup, overlaps, type Span } from "../markup";
import { labelName, labelStyle, t, valueName } from "../ui";
import { spansIn } from "./choosing";
import { type Comparison, DisputeRow, rowsWithSay } from "./DisputeRow";
import { type Difference, findLabel } from "./queries";
import { differenceNames } from "./wording";

/** Spans that overlap go on different lines, the longer above. There is always one line. */
function lines(spans: readonly Span[]) {
  const found: Span[][] = [[]];
  for (const span of [...spans].sort((a, b) => b.end - b.start - (a.end - a.start))) {
    const free = found.find((line) => !line.some((other) => overlaps(other, span)));
    if (free) free.push(span);
    else found.push([span]);
  }
  return found;
}

interface Props {
  comparison: Comparison;
  extent: Extent;
  /** There are several, or agreed spans beside one, only where spans nest. */
  disputes: Difference[];
  agreed: readonly Span[];
}

/** A stretch of the text, with everyone's spans lined up beneath it. */
export function SpanDisputes({ comparison, extent, disputes, agreed }: Props) {
  const project = useProject();
  const { rows, differences, active } = comparison;
  const characters = comparison.characters.slice(extent.start, extent.end);
  const column = (offset: number) => offset - extent.start + 2;
  const isSimple = disputes.length === 1 && agreed.length === 0;
  let nextRow = 2;

  /** A span's label, and all that would come with it. */
  function wording(span: Span, markup?: Markup) {
    const position = markup?.spans.indexOf(span);
    const count = markup?.relations?.filter(
      (r) => r.head === position || r.tail === position,
    ).length;
    return [
      labelName(findLabel(project, span.label)),
      ...(span.attributes ?? []).flatMap((id) => findLabel(project, id) ?? []).map(valueName),
      ...(span.codes ?? []),
      ...(count ? [t(count === 1 ? "1 relation" : `${count} relations`, `${count} 个关系`)] : []),
    ].join(" · ");
  }

  /** Takes as many rows of the grid as the spans need. */
  function lineUp(spans: readonly Span[], markup?: Markup) {
    const [first, stacked] = [nextRow, lines(spans)];
    nextRow += stacked.length;
    const chips = stacked.flatMap((line, at) =>
      line.map((span) => (
        <span
          key={`${span.start} ${at}`}
          className="dispute-span"
          style={{
            ...labelStyle(findLabel(project, span.label)),
            gridRow: first + at,
            gridColumn: `${column(span.start)} / ${column(span.end)}`,
          }}
        >
          {wording(span, markup)}
        </span>
      )),
    );
    return { gridRow: `${first} / ${nextRow}`, children: chips.length > 0 && chips };
  }

  function section(difference: Difference, at: number) {
    const first = isSimple ? 1 : nextRow++;
    const sides = rowsWithSay(rows, difference).map((row, index) => (
      <DisputeRow
        key={index}
        {...{ comparison, difference, row }}
        {...lineUp(spansIn(row.markup, difference, differences), row.markup)}
      />
    ));
    return (
      <Fragment key={at}>
        {!isSimple && (
          <span
            className={`dispute-part ${difference === active ? "active" : ""}`}
            style={{ gridRow: `${first} / ${nextRow}` }}
          />
        )}
        <span className="dispute-kind" style={{ gridRow: first }}>
          {differenceNames[difference.kind]}
        </span>
        {sides}
      </Fragment>
    );
  }

  const shared = agreed.length > 0 && lineUp(agreed);
  return (
    <span
      className={`dispute ${isSimple && disputes[0] === active ? "active" : ""}`}
      data-layer="span"
      style={{ gridTemplateColumns: `auto repeat(${characters.length}, auto)` }}
    >
      {characters.map((character, at) => (
        <span key={at} className="dispute-character" style={{ gridColumn: at + 2 }}>
          {character}
        </span>
      ))}
      {shared && (
        <>
          <span className="dispute-name" style={{ gridRow: shared.gridRow }}>
            {t("Agreed", "一致")}
          </span>
          {shared.children}
        </>
      )}
      {disputes.map(section)}
    </span>
  );
}
