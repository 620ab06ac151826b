import { useMutation, useQuery } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { inProject, type Project, useProject } from "../app/project";
import { Badge, Button, ErrorNote, format, labelName, Notice, t } from "../ui";
import { findLabel, reviewKey } from "./queries";
import { layerNames } from "./wording";

export function useNotices(project: Project) {
  return useQuery({
    queryKey: reviewKey(project, "notices"),
    queryFn: () => ok(api.GET("/api/projects/{project_id}/review/notices", inProject(project))),
    refetchInterval: 60_000,
  });
}

function wording(project: Project, notice: Schemas["QualityNotice"]) {
  const { kind, name, round, sentences } = notice;
  const f1 = format.score(notice.f1);
  if (kind === "known_answers") {
    return t(
      `${name} scores ${f1} on ${sentences} known-answer sentences in round ${round}.`,
      `第 ${round} 轮中，${name} 在 ${sentences} 个已知答案句上的 F1 为 ${f1}。`,
    );
  }
  const label = labelName(findLabel(project, notice.label));
  if (notice.layer !== "span") {
    const subject = [layerNames[notice.layer], name ?? (notice.label && label)].filter(Boolean);
    return t(
      `${subject.join(" · ")}: agreement is ${f1} over ${sentences} sentences in round ${round}.`,
      `第 ${round} 轮中，${subject.join(" · ")}的一致性为 ${f1}（${sentences} 句）。`,
    );
  }
  return t(
    `Agreement ${name ? `of ${name} with the others` : `on ${label}`} is ${f1} over ${sentences} sentences in round ${round}.`,
    `第 ${round} 轮中，${name ? `${name} 与他人` : `“${label}”`}的一致性为 ${f1}（${sentences} 句）。`,
  );
}

/** For managers: the labels and people below the project's threshold. */
export function LowAgreementNotices() {
  const project = useProject();
  const { data, refetch } = useNotices(project);
  const dismiss = useMutation({
    mutationFn: (ids: number[]) =>
      Promise.all(
        ids.map((notice_id) =>
          ok(
            api.DELETE("/api/projects/{project_id}/review/notices/{notice_id}", {
              params: { path: { project_id: project.id, notice_id } },
            }),
          ),
        ),
      ),
    onSettled: () => refetch(),
  });
  if (!data?.notices.length) return null;
  const [count, threshold] = [data.notices.length, format.score(data.threshold)];
  return (
    <Notice tone="warn">
      <div className="case-row">
        <details className="grow" open={count < 4}>
          <summary>
            {t(
              `Labels and people below the threshold (F1 ${threshold}): ${count}`,
              `有 ${count} 项低于阈值 ${threshold}`,
            )}
          </summary>
          {data.notices.map((notice) => (
            <p key={notice.id}>{wording(project, notice)}</p>
          ))}
        </details>
        <Button small onClick={() => dismiss.mutate(data.notices.map(({ id }) => id))}>
          {t("Dismiss", "知道了")}
        </Button>
      </div>
      <ErrorNote error={dismiss.error} />
    </Notice>
  );
}

/** The number of notices, as a badge in a manager's navigation. */
export default function NoticeCount() {
  const count = useNotices(useProject()).data?.notices.length;
  return count ? <Badge tone="warn">{count}</Badge> : null;
}
