import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, ok, type Schemas } from "../api/client";
import { inProject, useProject } from "../app/project";
import { Figure, Figures, format, Loaded, Notice, t } from "../ui";
import { interval, key, POLL, tierNames, useLearning, type Version, versionName } from "./queries";
import { Runs } from "./Runs";

function Served({ tier, version }: { tier: Version["tier"]; version?: Version }) {
  const project = useProject();
  if (!version) {
    return (
      <Figure title={tierNames[tier]} value={t("None yet", "暂无")}>
        {tier === "quick"
          ? t(
              "It is trained seconds after three sentences are accepted.",
              "确认三句后数秒内自动训练。",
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
      note={interval(version.score)}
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

function nextRun({ plan, new_sentences_wanted }: Schemas["Learning"]) {
  const wanted = format.number(new_sentences_wanted);
  if (plan.schedule === "manual") {
    return t("The main model is trained only when you ask.", "主模型仅在手动触发时训练。");
  }
  return plan.schedule === "daily"
    ? t("They go into the next daily run.", "将在下一次每日训练中使用。")
    : t(`The main model is trained when there are ${wanted}.`, `达到 ${wanted} 句时训练主模型。`);
}

function Pool() {
  const project = useProject();
  const { data } = useQuery({
    queryKey: key(project, "pool"),
    queryFn: () => ok(api.GET("/api/projects/{project_id}/learning/pool", inProject(project))),
    refetchInterval: ({ state }) => ((state.data?.pool ?? 0) > 100_000 ? 10 : 1) * POLL,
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
                <Served key={tier} tier={tier} version={served.find((v) => v.tier === tier)} />
              ))}
              <Figure
                title={t("New sentences", "新增句子")}
                value={format.number(learning.new_sentences)}
              >
                {nextRun(learning)}
              </Figure>
              <Pool />
            </Figures>
            {have < want && (
              <Notice>
                {t(
                  `The held-out set has ${have} of the ${want} spans needed to compare versions fairly. Until then the newest is served, and scores are rough.`,
                  `留出集现有 ${have} 个实体，公平比较各版本需要 ${want} 个。在此之前总是启用最新版本，分数仅供参考。`,
                )}
              </Notice>
            )}
            <Runs model={learning.plan.model ?? ""} />
          </>
        );
      }}
    </Loaded>
  );
}
