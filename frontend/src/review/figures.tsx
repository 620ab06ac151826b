import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import type { operations } from "../api/schema";
import { useProject } from "../app/project";
import { format, LabelChip, labelName, Table, t } from "../ui";
import { findLabel } from "./queries";
import { formatInterval, NOT_DEFINED } from "./wording";

export type Report = Schemas["Agreement"];
export type SpanAgreement = Schemas["SpanAgreement"];
export type SentencesQuery = NonNullable<
  operations["projects_review_agreement_sentences_retrieve"]["parameters"]["query"]
>;
/** Opens the sentences behind a figure. */
export type OpenSentences = (title: string, query: SentencesQuery) => void;

export const coefficient = (value: number | null | undefined) => format.number(value, 2);

export function FigureButton({ onClick, children }: { onClick: () => void; children: ReactNode }) {
  return (
    <button type="button" className="figure-button" onClick={onClick}>
      {children}
    </button>
  );
}

interface EstimateProps {
  of: Schemas["Estimate"];
  onClick: () => void;
  show?: typeof format.score;
  /** A value below this is marked. */
  threshold?: number;
}

export function Estimate({
  of,
  onClick,
  show = format.score,
  threshold = -Infinity,
}: EstimateProps) {
  if (of.value === null) return <span className="muted small">{NOT_DEFINED}</span>;
  return (
    <span className="estimate">
      <FigureButton onClick={onClick}>
        {of.value < threshold && <span className="low">▼ </span>}
        {show(of.value)}
      </FigureButton>{" "}
      <small className="muted">{formatInterval(of.interval, show)}</small>
    </span>
  );
}

export interface Group {
  name: string;
  shown?: ReactNode;
  agreement: SpanAgreement;
  query: SentencesQuery;
}

export function GroupTable(props: {
  title: string;
  rows: Group[];
  open: OpenSentences;
  threshold: number;
}) {
  const opener = (row: Group) => () => props.open(row.name, row.query);
  return (
    <Table
      rows={props.rows}
      columns={[
        { title: props.title, cell: (row) => row.shown ?? row.name },
        {
          title: t("Exact F1", "完全一致 F1"),
          cell: (row) => (
            <Estimate of={row.agreement.exact} threshold={props.threshold} onClick={opener(row)} />
          ),
        },
        {
          title: t("Boundary F1", "边界一致 F1"),
          cell: (row) => <Estimate of={row.agreement.boundary} onClick={opener(row)} />,
        },
        {
          title: t("Sentences", "句数"),
          numeric: true,
          cell: (row) => format.number(row.agreement.sentences),
        },
      ]}
    />
  );
}

export function ConfusedLabels(props: { rows: Report["confused_labels"]; open: OpenSentences }) {
  const project = useProject();
  const name = (id: number) => labelName(findLabel(project, id));
  if (props.rows.length === 0) return null;
  return (
    <Table
      rows={props.rows.slice(0, 8)}
      columns={[
        {
          title: t("Labels confused", "混淆的标签"),
          cell: ({ first, second }) => (
            <>
              <LabelChip label={findLabel(project, first)} /> ↔{" "}
              <LabelChip label={findLabel(project, second)} />
            </>
          ),
        },
        {
          title: t("Times", "次数"),
          numeric: true,
          cell: ({ first, second, count }) => (
            <FigureButton
              onClick={() =>
                props.open(`${name(first)} ↔ ${name(second)}`, { labels: [first, second] })
              }
            >
              {format.number(count)}
            </FigureButton>
          ),
        },
      ]}
    />
  );
}
