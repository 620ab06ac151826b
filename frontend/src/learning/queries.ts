import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, ok, queryClient, type Schemas } from "../api/client";
import { inProject, useProject } from "../app/project";
import { format, t } from "../ui";

export type Version = Schemas["ModelVersion"];
export type Score = Schemas["ModelScore"];

/** Models change with no action on this page, so what it shows is fetched again this often. */
export const POLL = 3000;

export const key = ({ id }: { id: number }, ...rest: unknown[]) => [
  "project",
  id,
  "learning",
  ...rest,
];

export const refresh = (project: { id: number }) =>
  queryClient.invalidateQueries({ queryKey: key(project) });

export const numbered = ({ id }: { id: number }, number: number) => ({
  params: { path: { project_id: id, number } },
});

export function useLearning() {
  const project = useProject();
  return useQuery({
    queryKey: key(project, "overview"),
    queryFn: () => ok(api.GET("/api/projects/{project_id}/learning", inProject(project))),
    refetchInterval: POLL,
  });
}

export function useVersions(query: { tier?: Version["tier"]; offset?: number; limit: number }) {
  const project = useProject();
  return useQuery({
    queryKey: key(project, "versions", query),
    queryFn: () =>
      ok(
        api.GET("/api/projects/{project_id}/models", {
          params: { ...inProject(project).params, query },
        }),
      ),
    refetchInterval: POLL,
    placeholderData: keepPreviousData,
  });
}

export const tierNames = { quick: t("Quick model", "快速模型"), main: t("Main model", "主模型") };

export const versionName = ({ model, number }: Pick<Version, "model" | "number">) =>
  `${model} v${number}`;

export const interval = ({ f1_interval }: Score) =>
  f1_interval ? f1_interval.map(format.score).join("–") : "";
