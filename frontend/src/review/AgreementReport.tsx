import { useProject } from "../app/project";
import { Card, Chart, Figure, Figures, format, LabelChip, labelName, t } from "../ui";
import {
  ConfusedLabels,
  coefficient,
  Estimate,
  FigureButton,
  GroupTable,
  type OpenSentences,
  type Report,
} from "./figures";
import { HeatMap } from "./HeatMap";
import { findLabel, useRounds } from "./queries";
import { differenceNames, guidelinesVersions, roundName } from "./wording";

interface Props {
  report: Report;
  open: OpenSentences;
}

const COEFFICIENTS = [
  [
    "cohen",
    t("Cohen's kappa", "Cohen κ"),
    t("Chance follows each person's own habits.", "按各人自己的标注习惯估计偶然一致。"),
  ],
  [
    "fleiss",
    t("Fleiss' kappa", "Fleiss κ"),
    t("Chance follows the whole team's habits.", "按全组的标注习惯估计偶然一致。"),
  ],
  [
    "krippendorff",
    t("Krippendorff's alpha", "Krippendorff α"),
    t(
      "The same, allowing for small samples and for teams of uneven size.",
      "同样按全组估计，并校正了小样本和每句人数不等的影响。",
    ),
  ],
] as const;

function Coefficients({ report, open }: Props) {
  const characters = format.number(report.by_character.characters);
  return (
    <Card
      title={t("Beyond chance", "扣除偶然因素后的一致性")}
      lead={t(
        `On the label of each of ${characters} characters. 1 is perfect, 0 is no better than chance, and 0.8 is commonly asked for.`,
        `按 ${characters} 个字符各自的标签计算。1 为完全一致，0 相当于随机，通常要求达到 0.8。`,
      )}
    >
      <Figures>
        {COEFFICIENTS.map(([key, title, meaning]) => (
          <Figure
            key={key}
            title={title}
            value={
              <Estimate
                of={report.by_character[key]}
                show={coefficient}
                onClick={() => open(title, {})}
              />
            }
          >
            {meaning}
          </Figure>
        ))}
      </Figures>
    </Card>
  );
}

function Disputes({ report, open }: Props) {
  return (
    <div className="columns">
      <Card
        title={t("How people differ", "分歧的类型")}
        lead={t(
          "Places in the text, counted once for each pair of people.",
          "按文本位置统计，每两人计一次。",
        )}
      >
        <div className="row">
          {(["label", "boundary", "missing"] as const).map((kind) => (
            <FigureButton key={kind} onClick={() => open(differenceNames[kind], { kind })}>
              {differenceNames[kind]} {format.number(report.differences[kind])}
            </FigureButton>
          ))}
        </div>
        <ConfusedLabels rows={report.confused_labels} open={open} />
      </Card>
      <Card
        title={t("Most disputed terms", "分歧最多的词语")}
        lead={t(
          "With the number of sentences. One line in the guidelines may settle each.",
          "数字为句数。在标注指南中各加一条说明，往往就能解决。",
        )}
      >
        <div className="row">
          {report.disputed_terms.map(({ term, sentences }) => (
            <FigureButton key={term} onClick={() => open(term, { term })}>
              {term} <small className="muted">{format.number(sentences)}</small>
            </FigureButton>
          ))}
        </div>
      </Card>
    </div>
  );
}

function Trend({ report, open }: Props) {
  const rounds = useRounds(useProject()).data ?? [];
  const rows = rounds.flatMap((round) => {
    const agreement = report.by_round[round.number];
    const name = `${roundName(round)} (${t("guidelines", "指南")} ${guidelinesVersions(round)})`;
    return agreement ? [{ name, agreement, query: { round: round.number } }] : [];
  });
  if (rounds.length < 2) return null;
  return (
    <Card
      title={t("By round", "各轮趋势")}
      lead={t(
        "Whether new guidelines helped. A past round keeps the figure that it ended with, whatever is corrected later.",
        "用于判断新版指南是否有效。已结束的轮次保持结束时的数字，不受之后修改的影响。",
      )}
    >
      {rows.length > 1 && (
        <Chart
          kind="line"
          height={180}
          title={t("F1 by round", "各轮的 F1")}
          categories={rows.map(({ query }) => roundName({ number: query.round }))}
          series={(["exact", "boundary"] as const).map((key) => ({
            name: key === "exact" ? t("Exact F1", "完全一致 F1") : t("Boundary F1", "边界一致 F1"),
            dashed: key === "boundary",
            data: rows.map(
              ({
                agreement: {
                  [key]: { value },
                },
              }) => value && 100 * value,
            ),
          }))}
          onPick={(at) => rows[at] && open(rows[at].name, rows[at].query)}
        />
      )}
      <GroupTable title={t("Round", "轮次")} {...{ rows, open }} threshold={report.threshold} />
    </Card>
  );
}

export function AgreementReport({ report, open }: Props) {
  const project = useProject();
  const shared = { open, threshold: report.threshold };
  const threshold = format.score(report.threshold);
  return (
    <>
      <HeatMap {...{ report, open }} />
      <div className="columns">
        <Card
          title={t("By label", "按标签")}
          lead={t(
            `▼ is below the project's threshold of ${threshold}.`,
            `▼ 表示低于项目阈值 ${threshold}。`,
          )}
        >
          <GroupTable
            title={t("Label", "标签")}
            {...shared}
            rows={Object.entries(report.by_label).map(([id, agreement]) => ({
              name: labelName(findLabel(project, id)),
              shown: <LabelChip label={findLabel(project, id)} />,
              agreement,
              query: { labels: [Number(id)] },
            }))}
          />
        </Card>
        <Card
          title={t("By person", "按人")}
          lead={t("Each person against all the others.", "每个人与其他所有人相比。")}
        >
          <GroupTable
            title={t("Person", "标注者")}
            {...shared}
            rows={Object.entries(report.by_person).map(([id, agreement]) => ({
              name: report.names[id] ?? id,
              agreement,
              query: { people: [Number(id)] },
            }))}
          />
        </Card>
      </div>
      <Disputes {...{ report, open }} />
      <Trend {...{ report, open }} />
      <Coefficients {...{ report, open }} />
    </>
  );
}
