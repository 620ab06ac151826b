import { useQuery } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { allLabels, inProject, type Project } from "../app/project";

export type Difference = Schemas["Difference"];

export type Layer = Difference["layer"];

export const PAGE_SIZE = 20;

export const pageQuery = (page: number) => ({ offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE });
export const pageCount = (count: number) => Math.ceil(count / PAGE_SIZE);

/** Request options for a project's endpoint that takes a query string. */
export const withQuery = <Query>(project: Project, query: Query) => ({
  params: { path: { project_id: project.id }, query },
});

export const atSentence = (project: Project, sentence_id: number) => ({
  params: { path: { project_id: project.id, sentence_id } },
});

export const reviewKey = (project: Project, ...rest: unknown[]) => [
  "project",
  project.id,
  "review",
  ...rest,
];

export const findLabel = (project: Project, id: number | string | null) =>
  allLabels(project).find((label) => label.id === Number(id));

export function useRounds(project: Project) {
  return useQuery({
    queryKey: reviewKey(project, "rounds"),
    queryFn: () => ok(api.GET("/api/projects/{project_id}/review/rounds", inProject(project))),
  });
}
