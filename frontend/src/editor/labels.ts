import type { Project } from "../app/project";
import { t } from "../ui";
import type { DisplayLabel } from "../ui/labels";

export type LabelSet = Pick<Project, "labels" | "merged_labels">;

const DELETED: DisplayLabel = { name: t("Deleted label", "已删除的标签") };

/** How to draw a span's label, which a manager may have merged or deleted since it was given. */
export function displayLabel({ labels, merged_labels }: LabelSet, id: number): DisplayLabel {
  const now = merged_labels[id] ?? id;
  return labels.find((label) => label.id === now) ?? DELETED;
}
