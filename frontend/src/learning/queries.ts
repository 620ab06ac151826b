import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, ok, queryClient, type Schemas } from "../api/client";
import { inProject, useProject } from "../app/project";
import { format, t } from "../ui";

export type Version = Schemas["ModelVersion"];
export type Score = Schemas["ModelScore"];

/** Models change with no action on this page, so what it shows is fetched again this often. */
export const POLL_MS = 3000;

export const learningKey = ({ id }: { id: number }, ...rest: unknown[]) => [
  "project",
  id,
  "learning",
  ...rest,
];

export const refreshLearning = (project: { id: number }) =>
  queryClient.invalidateQueries({ queryKey: learningKey(project) });

export const atVersion = ({ id }: { id: number }, number: number) => ({
  params: { path: { project_id: id, number } },
});

export function useLearning() {
  const project = useProject();
  return useQuery({
    queryKey: learningKey(project, "overview"),
    queryFn: () => ok(api.GET("/api/projects/{project_id}/learning", inProject(project))),
    refetchInterval: POLL_MS,
  });
}

export function useVersions(query: { tier?: Version["tier"]; offset?: number; limit: number }) {
  const project = useProject();
  return useQuery({
    queryKey: learningKey(project, "versions", query),
    queryFn: () =>
      ok(
        api.GET("/api/projects/{project_id}/models", {
          params: { ...inProject(project).params, query },
        }),
      ),
    refetchInterval: POLL_MS,
    placeholderData: keepPreviousData,
  });
}

export const tierNames = { quick: t("Quick model", "快速模型"), main: t("Main model", "主模型") };

export const versionName = ({ model, number }: Pick<Version, "model" | "number">) =>
  `${model} v${number}`;

export const formatF1Interval = ({ f1_interval }: Score) =>
  f1_interval ? f1_interval.map(format.score).join("–") : "";
