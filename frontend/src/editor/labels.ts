import { allLabels, type Project } from "../app/project";
import { t } from "../ui";
import type { DisplayLabel } from "../ui/labels";

export type LabelSet = Pick<Project, "labels" | "layer_labels" | "merged_labels">;

const DELETED: DisplayLabel = { name: t("Deleted label", "已删除的标签") };

/** How to draw a label, which a manager may have merged or deleted since it was given. */
export function displayLabel(project: LabelSet, id: number): DisplayLabel {
  const now = project.merged_labels[id] ?? id;
  return allLabels(project).find((label) => label.id === now) ?? DELETED;
}
