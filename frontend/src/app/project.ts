import { createContext, use } from "react";
import { queryClient, type Schemas } from "../api/client";
import { t } from "../ui";

export type Project = Schemas["Project"];
export type Label = Schemas["Label"];
/** An attribute's value, a relation's label, a category, or the switch of nesting or codes. */
export type LayerLabel = Schemas["LayerLabel"];

export const allLabels = (project: Pick<Project, "labels" | "layer_labels">): Label[] => [
  ...project.labels,
  ...project.layer_labels,
];

export const labelsOfKind = (project: Pick<Project, "layer_labels">, kind: LayerLabel["kind"]) =>
  project.layer_labels.filter((label) => label.kind === kind);

/** Each role may do all that those before it may. */
export const ROLES = ["annotator", "reviewer", "manager"] as const;
export type Role = (typeof ROLES)[number];

export const roleNames: Record<string, string> = {
  annotator: t("Annotator", "标注员"),
  reviewer: t("Reviewer", "审核员"),
  manager: t("Manager", "负责人"),
};

export const can = (project: { role: string }, role: Role) =>
  ROLES.indexOf(project.role as Role) >= ROLES.indexOf(role);

export const ProjectContext = createContext<Project | null>(null);

/** The open project, with its labels and the reader's role. */
export const useProject = () => use(ProjectContext) as Project;

/** The path parameter that every project endpoint takes. */
export const inProject = ({ id }: { id: number }) => ({ params: { path: { project_id: id } } });

/** Fetches again the project and each query whose key starts with `["project", id]`. */
export const refreshProject = ({ id }: { id: number }) =>
  queryClient.invalidateQueries({ queryKey: ["project", id] });
