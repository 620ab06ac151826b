import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, ok } from "../api/client";
import {
  inProject,
  type LayerLabel,
  type Project,
  ProjectContext,
  useProject,
} from "../app/project";
import { Loaded } from "../ui";

type Labels = Pick<
  Project,
  "labels" | "layer_labels" | "layers" | "several_categories" | "labels_version"
>;

/** The project's labels, and some that it no longer has, as a past round may have used them. */
export const labelsWith = (project: Labels, retired: LayerLabel[] = []): Labels => ({
  labels: [...project.labels, ...retired.filter(({ kind }) => kind === "span")],
  layer_labels: [...project.layer_labels, ...retired.filter(({ kind }) => kind !== "span")],
  layers: project.layers,
  several_categories: project.several_categories,
  labels_version: project.labels_version,
});

/**
 * Fetches something that has spans, together with the labels of that moment. The labels are fetched
 * first, so that a merge or deletion between the two requests leaves no span without its label.
 */
export async function withLabels<Data>(
  project: Project,
  fetch: () => Promise<Data>,
  retired?: LayerLabel[],
) {
  const now = await ok(api.GET("/api/projects/{project_id}", inProject(project)));
  return { ...(await fetch()), ...labelsWith(now, retired) };
}

/** As `Loaded`, but inside it `useProject()` gives the labels that were fetched with the data. */
export function LoadedWithLabels<Data extends Labels>(props: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  const project = useProject();
  return (
    <Loaded query={props.query}>
      {(data) => (
        <ProjectContext value={{ ...project, ...labelsWith(data) }}>
          {props.children(data)}
        </ProjectContext>
      )}
    </Loaded>
  );
}
