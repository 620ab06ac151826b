import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, ok, queryClient, type Schemas } from "../api/client";
import { useProject } from "../app/project";
import { useOutbox } from "../outbox/OutboxProvider";
import { useStore } from "../state/store";
import { format, t } from "../ui";

const progressKey = (project_id: number) => ["project", project_id, "my-progress"];

/** Adds a save to the cached progress, so that the server need not count the project after each. */
export function countSave(project_id: number) {
  queryClient.setQueryData<Schemas["Progress"]>(
    progressKey(project_id),
    (was) =>
      was && {
        ...was,
        labelled: was.labelled + 1,
        recent: was.recent + 1,
        remaining: Math.max(0, was.remaining - 1),
      },
  );
}

export const recount = (project_id: number) =>
  queryClient.invalidateQueries({ queryKey: progressKey(project_id) }, { cancelRefetch: false });

export function Progress() {
  const project_id = useProject().id;
  // A save is counted at once, so the count is wrong when one is refused.
  const refused = useStore(useOutbox()).entries.filter(({ refusal }) => refusal).length;
  useEffect(() => void recount(project_id), [project_id, refused]);
  const { data } = useQuery({
    queryKey: progressKey(project_id),
    queryFn() {
      const since = new Date(new Date().setHours(0, 0, 0, 0)).toISOString();
      return ok(
        api.GET("/api/projects/{project_id}/progress", {
          params: { path: { project_id }, query: { since } },
        }),
      );
    },
    refetchInterval: 20_000,
  });
  if (!data?.total) return <div className="grow" />;
  const { total, remaining } = data;
  const [today, all, left] = [data.recent, data.labelled, remaining].map((count) =>
    format.number(count),
  );
  return (
    <div className="labelling-progress grow row muted small">
      <span>
        {t(
          <>
            You: <b>{today}</b> today, <b>{all}</b> in all
          </>,
          <>
            您今天标注 <b>{today}</b> 句，累计 <b>{all}</b> 句
          </>,
        )}
      </span>
      <progress
        value={total - remaining}
        max={total}
        aria-label={t("The project's progress", "项目进度")}
      />
      <span>{t(`${left} left in the project`, `项目还剩 ${left} 句`)}</span>
    </div>
  );
}
