import { useProject } from "../app/project";
import { LabelChip } from "../ui";

/** A label in a model's scores, by its name at training. It may since be renamed or deleted. */
export function ModelLabel({ name }: { name: string }) {
  const { labels } = useProject();
  return <LabelChip label={labels.find((label) => label.name === name) ?? { name }} />;
}
