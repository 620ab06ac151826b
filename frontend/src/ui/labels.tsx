import type { CSSProperties } from "react";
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
