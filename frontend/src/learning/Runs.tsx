import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import { inProject, useProject } from "../app/project";
import {
  Button,
  Card,
  Chart,
  ErrorNote,
  format,
  isUnfinished,
  JobProgress,
  Loaded,
  t,
} from "../ui";
import { learningKey, POLL_MS, refreshLearning } from "./queries";
import "./learning.css";

type Run = Schemas["TrainingRun"];

function TrainingCurve({ curve }: Pick<Run, "curve">) {
  const f1 = curve.map(({ epoch, dev_f1 }) => ({
    x: epoch,
    y: dev_f1 == null ? null : 100 * dev_f1,
  }));
  const loss = curve.map(({ epoch, loss }) => ({ x: epoch, y: loss }));
  return (
    <div className="stack tight">
      <Chart
        kind="line"
        title={t("Loss and F1 by epoch", "各轮的损失与 F1")}
        height={210}
        xTitle={t("Epoch", "轮次")}
        yTitle="F1"
        rightTitle={t("Loss", "损失")}
        series={[
          {
            name: t("F1 on sentences set aside", "开发集 F1"),
            data: f1.filter(({ y }) => y !== null),
          },
          { name: t("Loss", "损失"), data: loss, right: true, dashed: true },
        ]}
      />
      <p className="muted small">
        {t(
          "In a healthy run the loss falls, and F1 rises and levels off.",
          "正常情况下，损失下降，F1 上升后趋于平稳。",
        )}
      </p>
    </div>
  );
}

function OneRun({ run }: { run: Run }) {
  const project = useProject();
  return (
    <>
      <JobProgress project={project} id={run.job.id} onState={() => refreshLearning(project)} />
      {run.log.length > 0 && (
        <div className="columns">
          {run.curve.length > 1 && <TrainingCurve curve={run.curve} />}
          <div className="run-log" role="log" aria-label={t("Log", "日志")}>
            <div>
              {run.log.map((line, at) => (
                <p key={at}>
                  <span className="muted">{format.duration(line.seconds)}</span>
                  {line.text}
                </p>
              ))}
            </div>
          </div>
        </div>
      )}
    </>
  );
}

export function Runs({ planned }: { planned: string }) {
  const project = useProject();
  const at = inProject(project);
  const [picked, setPicked] = useState<number>();
  const runs = useQuery({
    queryKey: learningKey(project, "runs"),
    queryFn: () =>
      ok(
        api.GET("/api/projects/{project_id}/training", {
          params: { ...at.params, query: { limit: 10 } },
        }),
      ),
    refetchInterval: ({ state }) =>
      state.data?.some(({ job }) => isUnfinished(job)) ? 1000 : POLL_MS,
  });
  const start = useMutation({
    mutationFn: () => ok(api.POST("/api/projects/{project_id}/training", at)),
    onSuccess() {
      setPicked(undefined);
      return refreshLearning(project);
    },
  });
  const all = runs.data ?? [];
  const shown =
    all.find(({ job }) => job.id === picked) ??
    all.find(({ job }) => job.state === "running") ??
    all[0];
  const waiting = all.some(({ job }) => job.state === "queued");
  const model = !shown || shown.job.state === "queued" ? planned : shown.model;
  return (
    <Card
      title={t(`Training ${model}`, `训练 ${model}`)}
      lead={
        model && model !== planned
          ? t(`The next run will train ${planned}.`, `下一次将训练 ${planned}。`)
          : undefined
      }
      actions={
        <>
          {all.length > 1 && (
            <select
              className="input run-picker"
              aria-label={t("Run", "训练记录")}
              value={shown?.job.id}
              onChange={(event) => setPicked(Number(event.target.value))}
            >
              {all.map(({ job }) => (
                <option key={job.id} value={job.id}>
                  {format.dateTime(job.created_at)}
                  {job.state === "queued" ? t(" (waiting)", "（排队中）") : ""}
                </option>
              ))}
            </select>
          )}
          <Button
            kind="primary"
            busy={start.isPending}
            disabled={waiting}
            onClick={() => start.mutate()}
          >
            {t("Train now", "立即训练")}
          </Button>
        </>
      }
    >
      <ErrorNote error={start.error} />
      <Loaded query={runs}>
        {() =>
          shown ? (
            <OneRun key={shown.job.id} run={shown} />
          ) : (
            <p className="muted">
              {t(
                "It has not been trained yet. Go on labelling, or train it now on what there is.",
                "尚未训练过。可以继续标注，也可以用现有数据立即训练。",
              )}
            </p>
          )
        }
      </Loaded>
    </Card>
  );
}
