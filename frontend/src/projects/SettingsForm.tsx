import type { ReactNode } from "react";
import { api, ok, type Schemas } from "../api/client";
import { inProject, type Project, refreshProject, useProject } from "../app/project";
import { EditForm, type FieldValue } from "../ui";

export type Settings = Schemas["PatchedProjectEditRequest"];

interface Props {
  name: string;
  read: (value: FieldValue) => Settings;
  children: (shown: Project) => ReactNode;
}

/** A form that changes some of the project's settings. */
export function SettingsForm(props: Props) {
  const project = useProject();
  async function save(body: Settings) {
    await ok(api.PATCH("/api/projects/{project_id}", { ...inProject(project), body }));
    await refreshProject(project);
  }
  return (
    <div className="card">
      <EditForm saved={project} save={save} {...props} />
    </div>
  );
}
