/** A choice is a label for each value, named `attribute=value`. It mirrors `attributes.py`. */
import type { Label, LayerLabel } from "../app/project";

export const NAMES = ["name", "name_zh", "name_en"] as const;
export type Names = Pick<Label, (typeof NAMES)[number]>;
/** Which part of a label's names is meant. */
export type NamePart = "whole" | "attribute" | "value";

export const isChoiceValue = (label: Label | LayerLabel) =>
  "kind" in label && label.kind === "attribute" && label.name.includes("=");

export function partOf(name: string, part: NamePart) {
  if (part === "whole") return name;
  return name.replace(part === "attribute" ? /=.*/s : /^.*?=/s, "");
}

export function withPart(name: string, part: NamePart, text: string) {
  if (part === "whole") return text;
  return part === "attribute"
    ? `${text}=${partOf(name, "value")}`
    : `${partOf(name, "attribute")}=${text}`;
}

/** The labels, with the values of each choice together. Any other label is alone. */
export function grouped<L extends Label>(labels: readonly L[]) {
  const groups = Map.groupBy(labels, (label) =>
    isChoiceValue(label) ? partOf(label.name, "attribute") : label.id,
  );
  return [...groups.values()] as [L, ...L[]][];
}
