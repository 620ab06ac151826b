import { useMutation, useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { inProject, useProject } from "../app/project";
import {
  Button,
  Card,
  Chart,
  ErrorNote,
  format,
  isUnfinished,
  JobProgress,
  Notice,
  t,
} from "../ui";
import { learningKey, type Score, useLearning } from "./queries";

interface Curve {
  points: { sentences: number; score: Score }[];
  held_out: number;
}

/** If doubling the corpus gains fewer F1 points than this, labelling more of the same does little. */
const WORTHWHILE_GAIN = 1;

function Advice({ points, enough }: Curve & { enough: number }) {
  const [before, last] = points.slice(-2);
  if (!before || !last || last.score.correct + last.score.missed < enough) {
    return (
      <Notice>
        {t(
          "The held-out set is too small to tell, and a corpus this small nearly always gains. Go on labelling.",
          "留出集太小，还无法判断；语料这么少时，继续标注几乎总有收益。",
        )}
      </Notice>
    );
  }
  const gain = 100 * ((last.score.f1 ?? 0) - (before.score.f1 ?? 0));
  const [added, more] = [format.number(gain, 1), format.number(last.sentences)];
  return gain >= WORTHWHILE_GAIN ? (
    <Notice tone="good">
      {t(
        `Yes. The last doubling added ${added} to F1. Another ${more} sentences should add somewhat less than that.`,
        `值得。上一次数据翻倍使 F1 提高了 ${added}；再标注 ${more} 句，提升预计略低于此。`,
      )}
    </Notice>
  ) : (
    <Notice tone="warn">
      {t(
        `Probably not. The last doubling changed F1 by only ${added}. Reviewing disagreements and errors may gain more.`,
        `可能不值得。上一次数据翻倍后 F1 只变化了 ${added}；审核分歧、修正错误或许更有效。`,
      )}
    </Notice>
  );
}

function Plot({ points }: Curve) {
  const line = (pick: (score: Score) => number | null | undefined) =>
    points.map(({ sentences, score }) => ({ x: sentences, y: 100 * (pick(score) ?? 0) }));
  const bound = { colour: "#857c6c", dashed: true };
  return (
    <Chart
      kind="line"
      title={t("F1 by the number of sentences", "F1 随句数的变化")}
      xTitle={t("Sentences trained on", "训练句数")}
      yTitle="F1"
      series={[
        { name: "F1", data: line((score) => score.f1) },
        {
          name: t("95% upper", "95% 上限"),
          data: line((s) => s.f1_interval?.[1] ?? s.f1),
          ...bound,
        },
        {
          name: t("95% lower", "95% 下限"),
          data: line((s) => s.f1_interval?.[0] ?? s.f1),
          ...bound,
        },
      ]}
    />
  );
}

export function LearningCurve() {
  const project = useProject();
  const at = inProject(project);
  const enough = useLearning().data?.held_out_spans_wanted ?? 0;
  const jobs = useQuery({
    queryKey: learningKey(project, "curves"),
    queryFn: () =>
      ok(
        api.GET("/api/projects/{project_id}/jobs", {
          params: { ...at.params, query: { kind: "learning-curve", limit: 5 } },
        }),
      ),
  });
  const start = useMutation({
    mutationFn: () => ok(api.POST("/api/projects/{project_id}/learning/curve", at)),
    onSuccess: () => jobs.refetch(),
  });
  const latest = jobs.data?.[0];
  const done = jobs.data?.find((job) => job.state === "done");
  const curve = done?.result as Curve | undefined;
  return (
    <Card
      title={t("Is more labelling worth it?", "继续标注还值得吗？")}
      lead={t(
        "The quick model is trained on ever larger parts of the accepted sentences, and scored on the held-out set.",
        "用逐步增多的已确认句子训练快速模型，并在留出集上评分。",
      )}
      actions={
        <>
          {done && <span className="muted small">{format.dateTime(done.finished_at)}</span>}
          <Button
            kind={done ? undefined : "primary"}
            busy={start.isPending || (latest && isUnfinished(latest))}
            onClick={() => start.mutate()}
          >
            {done ? t("Measure again", "重新测量") : t("Measure", "开始测量")}
          </Button>
        </>
      }
    >
      <ErrorNote error={start.error ?? jobs.error} />
      {latest && latest !== done && (
        <JobProgress project={project} id={latest.id} onState={() => jobs.refetch()} />
      )}
      {curve && <Advice {...curve} enough={enough} />}
      {curve && <Plot {...curve} />}
    </Card>
  );
}
