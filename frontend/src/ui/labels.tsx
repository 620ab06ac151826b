import type { CSSProperties, ReactNode } from "react";
import { t } from "./language";

/** What drawing needs of a label. A file's label that the project lacks has only a name. */
export interface DisplayLabel {
  id?: number;
  name: string;
  name_en?: string;
  name_zh?: string;
  colour?: string;
  kind?: string;
}

const writtenName = (label: DisplayLabel) => t(label.name_en, label.name_zh) || label.name;

/** The value of a choice, which is written `status=absent`, reads "status: absent". */
export function labelName(label: DisplayLabel | undefined) {
  if (!label) return "?";
  const name = writtenName(label);
  return label.kind === "attribute" ? name.replace("=", t(": ", "：")) : name;
}

/** Of an attribute's value: "status" and "absent". A flag's own name is both. */
export const attributeName = (value: DisplayLabel) => writtenName(value).replace(/=.*/, "");
export const valueName = (value: DisplayLabel) => writtenName(value).replace(/^.*?=/, "");

/** The custom properties from which the style sheets colour a label. */
export function labelStyle(label: DisplayLabel | undefined) {
  const colour = label?.colour ?? "#857c6c";
  const channel = (at: number) => (Number.parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2;
  const luminance = 0.2126 * channel(1) + 0.7152 * channel(3) + 0.0722 * channel(5);
  return {
    "--label": colour,
    "--label-wash": `${colour}2e`,
    "--on-label": luminance > 0.26 ? "#17130e" : "#fff",
  } as CSSProperties;
}

export function LabelChip({ label }: { label: DisplayLabel | undefined }) {
  return (
    <span className="label-chip" style={labelStyle(label)}>
      {labelName(label)}
    </span>
  );
}

interface Props {
  text: string;
  /** In code points. `label` is an id, or a name as in files. */
  spans: readonly { start: number; end: number; label: number | string }[];
  labels: readonly DisplayLabel[];
  /** Draws the spans dashed, as suggestions. */
  suggested?: boolean;
}

/** Read-only text with its spans, each followed by its label's name. It draws no overlap. */
export function Highlighted({ text, spans, labels, suggested }: Props) {
  const characters = Array.from(text);
  const children: ReactNode[] = [];
  let done = 0;
  for (const { start, end, label: key } of [...spans].sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    const label = labels.find(({ id, name }) => id === key || name === key) ?? { name: `${key}` };
    children.push(
      characters.slice(done, start).join(""),
      <mark
        key={children.length}
        className={suggested ? "suggested" : undefined}
        style={labelStyle(label)}
        data-name={labelName(label)}
      >
        {characters.slice(start, end).join("")}
      </mark>,
    );
    done = end;
  }
  return (
    <span className="highlighted" lang="zh-Hans">
      {children}
      {characters.slice(done).join("")}
    </span>
  );
}
