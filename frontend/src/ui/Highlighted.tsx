import type { CSSProperties, ReactNode } from "react";
import type { Extent } from "../markup";
import { type DisplayLabel, labelName, labelStyle, valueName } from "./labels";
import { t } from "./language";
import { depthOf, markTree, type Piece } from "./markTree";

/** A label's id, or its name as in files. */
type LabelKey = number | string;

interface ShownSpan extends Extent {
  label: LabelKey;
  attributes?: readonly LabelKey[];
  codes?: readonly string[];
}

interface Props {
  text: string;
  /** In code points. */
  spans: readonly ShownSpan[];
  /** `head` and `tail` are positions in `spans`. */
  relations?: readonly { head: number; tail: number; label: LabelKey }[];
  categories?: readonly LabelKey[];
  /** Of every kind. */
  labels: readonly DisplayLabel[];
  /** Draws the spans dashed, as suggestions. */
  suggested?: boolean;
}

/** Names are unique only within a kind. */
function labelFor(labels: readonly DisplayLabel[], key: LabelKey, kind: string): DisplayLabel {
  const isNamed = (label: DisplayLabel) => label.name === key && (label.kind ?? "span") === kind;
  return labels.find((label) => label.id === key || isNamed(label)) ?? { name: `${key}`, kind };
}

/** Read-only markup. Each span is followed by its label, values and codes; the rest is beneath. */
export function Highlighted(props: Props) {
  const { text, spans, relations = [], categories = [], labels, suggested } = props;
  const characters = Array.from(text);
  const wordsOf = ({ start, end }: Extent) => characters.slice(start, end).join("");
  const numbers = numberLookalikes(spans, relations, wordsOf);

  function mark({ span, start, end, inside }: Piece<ShownSpan>) {
    const label = labelFor(labels, span.label, "span");
    const values = (span.attributes ?? []).map((key) => labelFor(labels, key, "attribute"));
    const codes = span.codes ?? [];
    const details = [...values.map(valueName), ...codes].join(" · ");
    const isLast = end === span.end;
    const classes = [suggested && "suggested", inside.length > 0 && "enclosing"];
    return (
      <mark
        key={start}
        className={classes.filter(Boolean).join(" ") || undefined}
        style={{ ...labelStyle(label), "--depth": depthOf(inside) } as CSSProperties}
        data-name={isLast ? labelName(label) + (numbers.get(span) ?? "") : undefined}
        data-details={(isLast && details) || undefined}
        title={
          details || inside.length > 0
            ? [wordsOf(span), ...[label, ...values].map(labelName), ...codes].join(" · ")
            : undefined
        }
      >
        {stretch({ start, end }, inside)}
      </mark>
    );
  }

  function stretch({ start, end }: Extent, pieces: Piece<ShownSpan>[]): ReactNode[] {
    return [
      ...pieces.flatMap((piece, at) => [
        wordsOf({ start: pieces[at - 1]?.end ?? start, end: piece.start }),
        mark(piece),
      ]),
      wordsOf({ start: pieces.at(-1)?.end ?? start, end }),
    ];
  }

  const nameSpans = (positions: number[]) =>
    positions
      .flatMap((position) => spans[position] ?? [])
      .map((span) => wordsOf(span) + (numbers.get(span) ?? ""))
      .join(t(", ", "、"));
  const tree = markTree(spans);
  return (
    <span className={depthOf(tree) > 1 ? "highlighted deep" : "highlighted"} lang="zh-Hans">
      {stretch({ start: 0, end: characters.length }, tree)}
      {relations.length + categories.length > 0 && (
        <span className="highlighted-layers">
          {categories.map((key) => {
            const label = labelFor(labels, key, "category");
            return (
              <span key={key} className="highlighted-category" style={labelStyle(label)}>
                {labelName(label)}
              </span>
            );
          })}
          {gather(relations).map(({ heads, label: key, tails }, at) => {
            const label = labelFor(labels, key, "relation");
            return (
              <span key={at} className="highlighted-relation" style={labelStyle(label)}>
                {nameSpans(heads)}
                <span>{labelName(label)} →</span>
                {nameSpans(tails)}
              </span>
            );
          })}
        </span>
      )}
    </span>
  );
}

type Relations = NonNullable<Props["relations"]>;

/** A relation names its spans by their words, so a span that shares them with another is numbered. */
function numberLookalikes(
  spans: readonly ShownSpan[],
  relations: Relations,
  wordsOf: (extent: Extent) => string,
) {
  const numbers = new Map<ShownSpan, string>();
  for (const position of new Set(relations.flatMap(({ head, tail }) => [head, tail]))) {
    const span = spans[position];
    if (!span) continue;
    const alike = spans.filter((other) => wordsOf(other) === wordsOf(span));
    const subscript = (digit: string) => "₀₁₂₃₄₅₆₇₈₉".charAt(Number(digit));
    if (alike.length > 1) numbers.set(span, `${alike.indexOf(span) + 1}`.replace(/./g, subscript));
  }
  return numbers;
}

/** Heads that have one label to the same tails share an entry: "A, B treats → C, D". */
function gather(relations: Relations) {
  const ofHeads = new Map<string, { heads: number[]; label: LabelKey; tails: number[] }>();
  for (const { head, tail, label } of relations) {
    const entry = ofHeads.get(`${head} ${label}`) ?? { heads: [head], label, tails: [] };
    ofHeads.set(`${head} ${label}`, entry);
    entry.tails.push(tail);
  }
  const entries: typeof ofHeads = new Map();
  for (const entry of ofHeads.values()) {
    const key = `${entry.tails} ${entry.label}`;
    if (entries.has(key)) entries.get(key)?.heads.push(...entry.heads);
    else entries.set(key, entry);
  }
  return [...entries.values()];
}
