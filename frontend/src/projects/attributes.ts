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

/** `Map.groupBy`, which older browsers lack. */
export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key) {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

/** The labels, with the values of each choice together. Any other label is alone. */
export const grouped = <L extends Label>(labels: readonly L[]) => [
  ...groupBy(labels, (label) =>
    isChoiceValue(label) ? partOf(label.name, "attribute") : label.id,
  ).values(),
];
