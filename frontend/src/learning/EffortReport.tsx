import { useQuery } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { inProject, useProject } from "../app/project";
import type { SuggesterKind } from "../editor/suggestions";
import { Figure, Figures, format, Loaded, t } from "../ui";
import { LearningCurve } from "./LearningCurve";
import { learningKey } from "./queries";

/** Other suggesters, such as models, are shown by their own names. */
const SUGGESTER_NAMES: Partial<Record<SuggesterKind, string>> = {
  lexicon: t("lexicon", "词典"),
  own: t("own earlier answers", "本人之前的标注"),
  recent: t("own last sentence", "本人刚才的标注"),
  import: t("import", "导入"),
  accepted: t("earlier labels", "原有标注"),
};

function Pace({ title, pace }: { title: string; pace: Schemas["LabellingPace"] | null }) {
  if (!pace) {
    return (
      <Figure title={title} value="—">
        {t("No such sentence has been labelled here yet.", "还没有人标注过这类句子。")}
      </Figure>
    );
  }
  const [count, rate] = [
    format.number(pace.sentences),
    format.duration(pace.seconds_per_100_characters),
  ];
  return (
    <Figure title={title} value={format.duration(pace.seconds)}>
      {t(
        `The median of ${count} sentences; ${rate} for 100 characters.`,
        `${count} 句的中位数；每百字 ${rate}。`,
      )}
    </Figure>
  );
}

function EffortFigures(effort: Schemas["Effort"]) {
  const bySuggester = effort.sources
    .map(
      ({ kind, name, accepted_share }) =>
        `${SUGGESTER_NAMES[kind] ?? name} ${format.percent(accepted_share, 0)}`,
    )
    .join(t(", ", "，"));
  const perSpan = effort.corrections_per_span;
  const untouched = format.percent(effort.untouched_share, 0);
  return (
    <Figures>
      <Figure
        title={t("Accepted unchanged", "建议原样采纳率")}
        value={format.percent(effort.accepted_share, 0)}
      >
        {effort.suggestions
          ? t(
              `Of the latest ${format.number(effort.suggestions)} suggestions: ${bySuggester}.`,
              `最近 ${format.number(effort.suggestions)} 条建议中：${bySuggester}。`,
            )
          : t("Label some sentences, and this will be measured.", "标注一些句子后即可测得。")}
      </Figure>
      <Figure
        title={t("Corrections per 100 entities", "每百个实体的修改次数")}
        value={format.number(perSpan === null ? null : 100 * perSpan)}
      >
        {t("With no suggestions it is 100. ", "没有建议时为 100。")}
        {effort.sentences > 0 &&
          t(`${untouched} of sentences needed none.`, `${untouched} 的句子无需修改。`)}
      </Figure>
      <Pace title={t("A sentence with suggestions", "有建议时每句用时")} pace={effort.assisted} />
      <Pace title={t("A sentence without", "无建议时每句用时")} pace={effort.unassisted} />
    </Figures>
  );
}

export function EffortReport() {
  const project = useProject();
  const effort = useQuery({
    queryKey: learningKey(project, "effort"),
    queryFn: () => ok(api.GET("/api/projects/{project_id}/learning/effort", inProject(project))),
  });
  return (
    <>
      <Loaded query={effort}>{(data) => <EffortFigures {...data} />}</Loaded>
      <LearningCurve />
    </>
  );
}
