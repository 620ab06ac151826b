import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import { useProject } from "../app/project";
import {
  attributeName,
  Card,
  Figure,
  Figures,
  format,
  LabelChip,
  labelName,
  Table,
  Tabs,
  t,
} from "../ui";
import {
  ConfusedLabels,
  coefficient,
  Estimate,
  type OpenSentences,
  type Report,
  type SentencesQuery,
} from "./figures";
import { findLabel, type Layer, useRounds } from "./queries";
import { layerNames, roundName } from "./wording";

interface Props {
  report: Report;
  open: OpenSentences;
}

const MEANINGS: Partial<Record<Layer, string>> = {
  attribute: t(
    "Of every 100 values on spans that both people marked, how many the other also gave.",
    "在两人都标出的片段上，每 100 个属性值中另一人也给出的个数。",
  ),
  code: t(
    "Of every 100 codes on spans that both people marked, how many the other also gave.",
    "在两人都标出的片段上，每 100 个编码中另一人也给出的个数。",
  ),
  relation: t(
    "Of every 100 relations between spans that both marked, how many the other also drew, with the same direction and label.",
    "在两人都标出的片段之间，每 100 个关系中另一人也以相同方向和标签标出的个数。",
  ),
  category: t(
    "Of every 100 categories given to sentences, how many the other person also gave.",
    "给句子的每 100 个类别中，另一人也给出的个数。",
  ),
};

interface Row {
  name: string;
  shown?: ReactNode;
  agreement: Schemas["FactAgreement"];
  kappa?: Schemas["Estimate"] | null;
  query: SentencesQuery;
}

function LayerTable(props: Props & { layer: Layer; title: string; rows: Row[] }) {
  const { report, layer, title, rows } = props;
  const opener = (row: Row) => () =>
    props.open(`${layerNames[layer]} · ${row.name}`, { layer, ...row.query });
  const kappa = {
    title: t("Cohen's kappa", "Cohen κ"),
    cell: (row: Row) =>
      row.kappa && <Estimate of={row.kappa} show={coefficient} onClick={opener(row)} />,
  };
  if (rows.length === 0) return null;
  return (
    <Table
      rows={rows}
      columns={[
        { title, cell: (row) => row.shown ?? row.name },
        {
          title: "F1",
          cell: (row) => (
            <Estimate of={row.agreement.f1} threshold={report.threshold} onClick={opener(row)} />
          ),
        },
        ...(rows.some((row) => row.kappa) ? [kappa] : []),
        {
          title: t("Sentences", "句数"),
          numeric: true,
          cell: (row) => format.number(row.agreement.sentences),
        },
      ]}
    />
  );
}

function Details({ report, open, of }: Props & { of: Schemas["LayerAgreement"] }) {
  const project = useProject();
  const rounds = useRounds(project).data ?? [];
  const { layer } = of;
  const table = (title: string, rows: Row[]) => (
    <LayerTable {...{ report, open, layer, title, rows }} />
  );
  const nameOf = (id: number | string) => report.names[id] ?? `${id}`;
  const attributes = of.by_attribute.map(({ name, ...figures }) => {
    const value = project.layer_labels.find(
      (label) => label.kind === "attribute" && label.name.split("=")[0] === name,
    );
    return { ...figures, name: value ? attributeName(value) : name, query: { attribute: name } };
  });
  const labels = Object.entries(of.by_label).map(([id, agreement]) => ({
    name: labelName(findLabel(project, id)),
    shown: <LabelChip label={findLabel(project, id)} />,
    agreement,
    query: { labels: [Number(id)] },
  }));
  const whole = { name: t("All", "全部"), agreement: of.overall, kappa: of.kappa, query: {} };
  const people = Object.entries(of.by_person).map(([id, agreement]) => ({
    name: nameOf(id),
    agreement,
    query: { people: [Number(id)] },
  }));
  const couples = of.couples.map(({ first, second, agreement }) => ({
    name: `${nameOf(first)} · ${nameOf(second)}`,
    agreement,
    query: { people: [first, second] },
  }));
  const trend = rounds.flatMap((round) => {
    const agreement = of.by_round[round.number];
    return agreement ? [{ name: roundName(round), agreement, query: { round: round.number } }] : [];
  });
  return (
    <>
      <div className="columns">
        <div className="stack">
          {table(t("Attribute", "属性"), attributes)}
          {table(
            layer === "code" ? t("The span's label", "片段的标签") : t("Label", "标签"),
            of.kappa ? [whole, ...labels] : labels,
          )}
          <ConfusedLabels
            rows={of.confused_labels}
            open={(title, query) => open(title, { layer, ...query })}
          />
        </div>
        <div className="stack">
          {people.length > 2 && table(t("Each against the others", "每人与其他人"), people)}
          {table(t("Each pair of people", "两两一致性"), couples)}
          {rounds.length > 1 && table(t("Round", "轮次"), trend)}
        </div>
      </div>
      {[whole, ...attributes].some(({ kappa }) => kappa) && (
        <p className="muted small">
          {t(
            "Kappa takes out chance, so one very common answer does not flatter it: 1 is perfect, and 0 is no better than guessing.",
            "κ 扣除了偶然一致，不会因某个答案特别常见而虚高：1 为完全一致，0 相当于随机。",
          )}
        </p>
      )}
    </>
  );
}

/** Agreement on attributes, codes, relations and categories. */
export function LayerAgreement({ report, open }: Props) {
  return (
    <Card
      title={t("Other layers", "其他标注层")}
      lead={t(
        "F1 for each layer besides spans, with its 95% interval. A disputed span is not counted again here. ▼ is below the project's threshold.",
        "片段之外各标注层的 F1 及其 95% 区间。片段本身的分歧此处不重复计算。▼ 表示低于项目阈值。",
      )}
    >
      <Figures>
        {report.layers.map(({ layer, overall }) => (
          <Figure
            key={layer}
            title={layerNames[layer]}
            value={
              <Estimate
                of={overall.f1}
                threshold={report.threshold}
                onClick={() => open(layerNames[layer], { layer })}
              />
            }
          >
            {MEANINGS[layer]}{" "}
            {t(
              `Sentences: ${format.number(overall.sentences)}.`,
              `共 ${format.number(overall.sentences)} 句。`,
            )}
          </Figure>
        ))}
      </Figures>
      <Tabs
        param="layer"
        tabs={report.layers.map((of) => ({
          id: of.layer,
          title: layerNames[of.layer],
          content: <Details {...{ report, open, of }} />,
        }))}
      />
    </Card>
  );
}
