import { useQuery } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { inProject, type Project } from "../app/project";
import { format, t } from "../ui";

export type Span = Schemas["Span"];
export type Difference = Schemas["Difference"];

export const kindNames: Record<Difference["kind"], string> = {
  agreed: t("Agreed", "一致"),
  label: t("Label", "标签不同"),
  boundary: t("Boundary", "边界不同"),
  missing: t("Missing", "漏标"),
};

/** The lists of the Review page, in the order of its tabs. */
export const LISTS = {
  disputed: t("Disagreements", "分歧"),
  unreviewed: t("To review", "待审核"),
  flagged: t("Flagged", "已标记"),
  sent_back: t("Sent back", "已退回"),
};

export const NOT_DEFINED = t("not defined", "无定义");
export const PAGE = 20;

export const pageOf = (page: number) => ({ offset: (page - 1) * PAGE, limit: PAGE });
export const pagesOf = (count: number) => Math.ceil(count / PAGE);

/** Request options for a project's endpoint that takes a query string. */
export const asking = <Query>(project: Project, query: Query) => ({
  params: { path: { project_id: project.id }, query },
});

export const atSentence = (project: Project, sentence_id: number) => ({
  params: { path: { project_id: project.id, sentence_id } },
});

export const keyOf = (project: Project, ...rest: unknown[]) => [
  "project",
  project.id,
  "review",
  ...rest,
];

export const labelOf = (project: Project, id: number | string | null) =>
  project.labels.find((label) => label.id === Number(id));

export const range = (interval: number[] | null, show = format.score) =>
  interval ? interval.map((end) => show(end)).join(" – ") : "";

export function useRounds(project: Project) {
  return useQuery({
    queryKey: keyOf(project, "rounds"),
    queryFn: () => ok(api.GET("/api/projects/{project_id}/review/rounds", inProject(project))),
  });
}

export const roundName = ({ number, name }: { number: number; name?: string }) =>
  t(`Round ${number}`, `第 ${number} 轮`) + (name ? ` · ${name}` : "");

/** The versions of the guidelines that a round's work was done under. */
export const versionsOf = (round: Schemas["Round"]) =>
  round.guidelines_versions.map((version) => `v${version}`).join(t(", ", "、"));
