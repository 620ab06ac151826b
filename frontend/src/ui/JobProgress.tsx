import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { api, ok, queryClient, type Schemas } from "../api/client";
import { Button } from "./Button";
import { Badge, ErrorNote, Loaded, type Tone } from "./feedback";
import { percent } from "./format";
import { t } from "./language";

type Job = Schemas["Job"];

const STATES: Record<Job["state"], [string, Tone?]> = {
  queued: [t("Waiting", "排队中")],
  running: [t("Running", "进行中"), "warn"],
  done: [t("Done", "已完成"), "good"],
  failed: [t("Failed", "失败"), "bad"],
  cancelled: [t("Cancelled", "已取消")],
};

export const isUnfinished = (job: Pick<Job, "state">) => ["queued", "running"].includes(job.state);

export function JobState({ state }: Pick<Job, "state">) {
  const [name, tone] = STATES[state];
  return <Badge tone={tone}>{name}</Badge>;
}

interface Props {
  project: { id: number };
  id: number;
  /** Called with the job when it is first seen and whenever its state changes. */
  onState?: (job: Job) => void;
}

/** Follows a background job until it ends, and offers to cancel it or run it again. */
export function JobProgress({ project, id, onState }: Props) {
  const at = { params: { path: { project_id: project.id, job_id: id } } };
  const queryKey = ["project", project.id, "job", id];
  const query = useQuery({
    queryKey,
    queryFn: () => ok(api.GET("/api/projects/{project_id}/jobs/{job_id}", at)),
    refetchInterval: ({ state }) => (state.data && !isUnfinished(state.data) ? false : 700),
  });
  const act = useMutation({
    mutationFn: (action: "cancel" | "retry") =>
      ok(api.POST(`/api/projects/{project_id}/jobs/{job_id}/${action}`, at)),
    onSuccess: () => queryClient.invalidateQueries({ queryKey }),
  });
  const report = useEffectEvent(() => query.data && onState?.(query.data));
  const state = query.data?.state;
  useEffect(() => {
    if (state) report();
  }, [state]);
  return (
    <Loaded query={query}>
      {(job) => (
        <div className="stack tight" data-job-state={job.state}>
          <div className="row">
            <JobState state={job.state} />
            <span className="grow muted small">{isUnfinished(job) && job.note}</span>
            {job.state === "running" && job.progress !== null && (
              <span className="small">{percent(job.progress, 0)}</span>
            )}
            {isUnfinished(job) && (
              <Button
                small
                busy={act.isPending || job.cancel_requested}
                onClick={() => act.mutate("cancel")}
              >
                {job.cancel_requested ? t("Stopping…", "正在停止…") : t("Cancel", "取消")}
              </Button>
            )}
            {["failed", "cancelled"].includes(job.state) && (
              <Button small busy={act.isPending} onClick={() => act.mutate("retry")}>
                {t("Run again", "重新运行")}
              </Button>
            )}
          </div>
          {isUnfinished(job) && (
            <progress value={job.progress ?? 0} aria-label={t("Progress", "进度")} />
          )}
          <ErrorNote
            error={
              act.error ?? query.error ?? (job.state === "failed" ? new Error(job.error) : null)
            }
          />
        </div>
      )}
    </Loaded>
  );
}
