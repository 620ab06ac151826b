import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, ok, type Schemas } from "../api/client";
import { inProject, useProject } from "../app/project";
import { Figure, Figures, format, Loaded, Notice, t } from "../ui";
import {
  formatF1Interval,
  learningKey,
  POLL_MS,
  tierNames,
  useLearning,
  type Version,
  versionName,
} from "./queries";
import { Runs } from "./Runs";

function ServedModel({ tier, version }: { tier: Version["tier"]; version?: Version }) {
  const project = useProject();
  if (!version) {
    return (
      <Figure title={tierNames[tier]} value={t("None yet", "暂无")}>
        {tier === "quick"
          ? t(
              "It is trained seconds after three sentences with spans are accepted.",
              "确认三句含实体的句子后数秒内自动训练。",
            )
          : t("It joins the quick model once it is trained.", "训练完成后与快速模型一同给出建议。")}
      </Figure>
    );
  }
  const count = format.number(version.held_out);
  return (
    <Figure
      title={`${tierNames[tier]} F1`}
      value={format.score(version.score.f1)}
      note={formatF1Interval(version.score)}
    >
      <Link href={`/projects/${project.id}/models/${version.number}`}>{versionName(version)}</Link>
      {version.held_out
        ? t(
            `, on ${count} held-out sentences. 100 is flawless.`,
            `，在 ${count} 句留出句上测得，满分 100。`,
          )
        : t(", with no held-out sentence to score it on.", "，尚无可用于评分的留出句。")}
    </Figure>
  );
}

function nextRun(learning: Schemas["Learning"]) {
  const wanted = format.number(learning.new_sentences_wanted);
  const until = format.dateTime(learning.paused_until);
  const waiting = {
    nothing: t("The main model is about to be trained.", "即将训练主模型。"),
    request: t("The main model is trained only when you ask.", "主模型仅在手动触发时训练。"),
    run: t("A run is under way.", "训练正在进行。"),
    spans: t("None has a span to learn from yet.", "其中还没有可供学习的实体。"),
    hour: t("They go into the next daily run.", "将在下一次每日训练中使用。"),
    pause: "",
    sentences:
      learning.plan.schedule === "daily"
        ? t(`A daily run needs ${wanted}.`, `达到 ${wanted} 句才会进行每日训练。`)
        : t(
            `The main model is trained when there are ${wanted}.`,
            `达到 ${wanted} 句时训练主模型。`,
          ),
  }[learning.waits_for];
  if (!learning.paused_until) return waiting;
  return t(
    `${waiting} The last run did not finish, so none starts by itself before ${until}.`,
    `${waiting}上次训练未完成，${until} 之前不会自动训练。`,
  );
}

function PreannotatedCount() {
  const project = useProject();
  const { data } = useQuery({
    queryKey: learningKey(project, "pool"),
    queryFn: () => ok(api.GET("/api/projects/{project_id}/learning/pool", inProject(project))),
    refetchInterval: ({ state }) => ((state.data?.pool ?? 0) > 100_000 ? 10 : 1) * POLL_MS,
  });
  return (
    <Figure
      title={t("Pre-annotated", "已预标注")}
      value={format.number(data?.preannotated)}
      note={`/ ${format.number(data?.pool)}`}
    >
      {t(
        "Of unlabelled sentences. The head of the queue comes first.",
        "指未标注的句子；队首的句子优先。",
      )}
    </Figure>
  );
}

export function Overview() {
  return (
    <Loaded query={useLearning()}>
      {(learning) => {
        const { served, held_out_spans: have, held_out_spans_wanted: want } = learning;
        return (
          <>
            <Figures>
              {(["quick", "main"] as const).map((tier) => (
                <ServedModel key={tier} tier={tier} version={served.find((v) => v.tier === tier)} />
              ))}
              <Figure
                title={t("New sentences", "新增句子")}
                value={format.number(learning.new_sentences)}
              >
                {nextRun(learning)}
              </Figure>
              <PreannotatedCount />
            </Figures>
            {have < want && (
              <Notice>
                {t(
                  `The held-out set has ${have} of the ${want} spans needed to compare versions closely. Until then scores are rough, and the newest is served unless it is clearly worse.`,
                  `留出集现有 ${have} 个实体，细致比较各版本需要 ${want} 个。在此之前分数仅供参考，最新版本只要不明显更差就会启用。`,
                )}
              </Notice>
            )}
            <Runs planned={learning.plan.model ?? ""} />
          </>
        );
      }}
    </Loaded>
  );
}
