import type { ReactNode } from "react";
import { allLabels, useProject } from "../app/project";
import { openDraft } from "../editor/draft";
import { type Extent, type Markup, overlaps, spansOverlapping } from "../markup";
import { Highlighted } from "../ui";
import { Choices } from "./choosing";
import { type AnswerRow, type Comparison, rowsWithSay } from "./DisputeRow";
import { factKey, factsOf, factsToMarkup, isSpan } from "./facts";
import { LayerDispute } from "./LayerDispute";
import type { Difference } from "./queries";
import { SpanDisputes } from "./SpanDisputes";
import "./review.css";

interface Props extends Pick<Comparison, "active" | "onPick"> {
  text: string;
  rows: AnswerRow[];
  differences: Difference[];
  /** In each dispute, the rows that agree with this are ticked. */
  chosen?: Markup | Choices | null;
}

/** Stretches overlap where spans nest, and those that do are drawn as one. */
function gatherOverlapping(stretches: Difference[]) {
  const groups: (Extent & { differences: Difference[] })[] = [];
  for (const stretch of stretches) {
    const last = groups.at(-1);
    if (last && overlaps(last, stretch)) {
      last.end = Math.max(last.end, stretch.end);
      last.differences.push(stretch);
    } else groups.push({ start: stretch.start, end: stretch.end, differences: [stretch] });
  }
  return groups;
}

/** The spans of some agreed stretches, with the values and codes that nobody disputes. */
function agreedSpans(stretches: Difference[], rows: AnswerRow[], all: Difference[]) {
  const disputed = all.flatMap(({ layer, facts }) => (layer === "span" ? [] : facts.map(factKey)));
  const details = (stretch: Difference) =>
    rowsWithSay(rows, stretch)
      .flatMap(({ markup }) => factsOf({ spans: spansOverlapping(markup, stretch) }))
      .filter((fact) => !isSpan(fact) && !disputed.includes(factKey(fact)));
  return factsToMarkup(stretches.flatMap((each) => [...each.facts, ...details(each)])).spans;
}

/**
 * A text in which each disputed stretch has everyone's spans lined up beneath it. The differences
 * of the other layers follow the text.
 */
export function AlignedAnswers({ text, rows, differences, chosen, active, onPick }: Props) {
  const project = useProject();
  const labels = allLabels(project);
  const characters = Array.from(text);
  const choices =
    chosen instanceof Choices || !chosen
      ? (chosen ?? undefined)
      : new Choices(openDraft(chosen), differences, project);
  const comparison = { characters, rows, differences, choices, active, onPick };
  const children: ReactNode[] = [];
  let done = 0;
  for (const group of gatherOverlapping(differences.filter(({ layer }) => layer === "span"))) {
    const { start, end } = group;
    const agreed = group.differences.filter(({ kind }) => kind === "agreed");
    const spans = agreedSpans(agreed, rows, differences);
    const disputes = group.differences.filter(({ kind }) => kind !== "agreed");
    children.push(
      characters.slice(done, start).join(""),
      disputes.length === 0 ? (
        <Highlighted
          key={start}
          text={characters.slice(start, end).join("")}
          spans={spans.map((s) => ({ ...s, start: s.start - start, end: s.end - start }))}
          labels={labels}
        />
      ) : (
        <SpanDisputes key={start} {...{ comparison, disputes }} extent={group} agreed={spans} />
      ),
    );
    done = end;
  }
  const others = differences.filter(({ layer }) => layer !== "span");
  return (
    <>
      <div className="aligned" lang="zh-Hans">
        {children}
        {characters.slice(done).join("")}
      </div>
      {others.length > 0 && (
        <div className="layer-disputes">
          {others.map((difference, at) => (
            <LayerDispute key={at} {...{ comparison, difference }} />
          ))}
        </div>
      )}
    </>
  );
}
