import type { Project } from "../app/project";
import { t } from "../ui";
import type { LabelLook } from "../ui/labels";

export type LabelSet = Pick<Project, "labels" | "merged_labels">;

const DELETED: LabelLook = { name: t("Deleted label", "已删除的标签") };

/** How to draw a span's label, which a manager may have merged or deleted since it was given. */
export function lookOf({ labels, merged_labels }: LabelSet, id: number): LabelLook {
  const now = merged_labels[id] ?? id;
  return labels.find((label) => label.id === now) ?? DELETED;
}
