import { useProject } from "../app/project";
import { LabelChip } from "../ui";

/** Scores name labels as they were called then, so one may have been renamed or deleted since. */
export function ModelLabel({ name }: { name: string }) {
  const { labels } = useProject();
  return <LabelChip label={labels.find((label) => label.name === name) ?? { name }} />;
}
