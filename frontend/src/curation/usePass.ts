import { useQuery } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { allLabels, inProject, type LayerLabel, useProject } from "../app/project";
import { groupBy, isChoiceValue } from "../projects/attributes";
import { LAYER_NAMES } from "../projects/layerNames";
import { attributeName, format, labelName, t } from "../ui";

type Lacking = Schemas["Pass"]["lacking"];

/** What the accepted sentences lack, and how far the pass that completes them has come. */
export function usePass() {
  const project = useProject();
  return useQuery({
    queryKey: ["project", project.id, "pass"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/pass", inProject(project))),
    refetchInterval: ({ state }) => (state.data?.people.length ? 30_000 : false),
  });
}

export const lackingAny = (lacking: Lacking, ids: number[]) =>
  lacking.filter((row) => row.labels.some((id) => ids.includes(id)));

export const countSentences = (lacking: Lacking) =>
  lacking.reduce((total, row) => total + row.sentences, 0);

/** What some sentence lacks: a span label, an attribute, or the labels of another layer. */
export function useLackingParts(lacking: Lacking) {
  const project = useProject();
  const lacked = new Set(lacking.flatMap(({ labels }) => labels));
  const labels = allLabels(project).filter(({ id }) => lacked.has(id));
  const layers = { relation: LAYER_NAMES.relations, category: LAYER_NAMES.categories };
  const parts = groupBy(labels, (label) => {
    const { kind } = label as Partial<LayerLabel>;
    if (kind === "relation" || kind === "category") return layers[kind];
    return isChoiceValue(label) ? attributeName(label) : labelName(label);
  });
  return [...parts].map(([name, labels]) => {
    const ids = labels.map(({ id }) => id);
    const count = format.number(countSentences(lackingAny(lacking, ids)));
    return { name, ids, title: t(`${name} (${count})`, `${name}（${count}）`) };
  });
}
