import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import type { operations } from "../api/schema";
import { format, Table, t } from "../ui";
import { NOT_DEFINED, range } from "./data";

export type Report = Schemas["Agreement"];
export type SpanAgreement = Schemas["SpanAgreement"];
export type Behind = NonNullable<
  operations["projects_review_agreement_sentences_retrieve"]["parameters"]["query"]
>;
/** Opens the sentences behind a figure. */
export type Open = (title: string, query: Behind) => void;

export const coefficient = (value: number | null | undefined) => format.number(value, 2);

export function Opens({ onClick, children }: { onClick: () => void; children: ReactNode }) {
  return (
    <button type="button" className="opens" onClick={onClick}>
      {children}
    </button>
  );
}

interface EstimateProps {
  of: Schemas["Estimate"];
  onClick: () => void;
  show?: typeof format.score;
  /** A value below this is marked. */
  floor?: number;
}

export function Estimate({ of, onClick, show = format.score, floor = -Infinity }: EstimateProps) {
  if (of.value === null) return <span className="muted small">{NOT_DEFINED}</span>;
  return (
    <span className="estimate">
      <Opens onClick={onClick}>
        {of.value < floor && <span className="low">▼ </span>}
        {show(of.value)}
      </Opens>{" "}
      <small className="muted">{range(of.interval, show)}</small>
    </span>
  );
}

export interface Group {
  name: string;
  shown?: ReactNode;
  agreement: SpanAgreement;
  query: Behind;
}

export function GroupTable(props: { title: string; rows: Group[]; open: Open; floor: number }) {
  const opener = (row: Group) => () => props.open(row.name, row.query);
  return (
    <Table
      rows={props.rows}
      columns={[
        { title: props.title, cell: (row) => row.shown ?? row.name },
        {
          title: t("Exact F1", "完全一致 F1"),
          cell: (row) => (
            <Estimate of={row.agreement.exact} floor={props.floor} onClick={opener(row)} />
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
