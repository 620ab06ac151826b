import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, ok } from "../api/client";
import { inProject, type Label, type Project, ProjectContext, useProject } from "../app/project";
import { Loaded } from "../ui";

type Labels = Pick<Project, "labels" | "labels_version">;

/**
 * Fetches something that has spans, together with the labels of that moment. The labels are fetched
 * first, so that a merge or deletion between the two requests leaves no span without its label.
 */
export async function withLabels<Data>(
  project: Project,
  fetch: () => Promise<Data>,
  retired: Label[] = [],
) {
  const now = await ok(api.GET("/api/projects/{project_id}", inProject(project)));
  const labels = [...now.labels, ...retired];
  return { ...(await fetch()), labels, labels_version: now.labels_version };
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
        <ProjectContext
          value={{ ...project, labels: data.labels, labels_version: data.labels_version }}
        >
          {props.children(data)}
        </ProjectContext>
      )}
    </Loaded>
  );
}
