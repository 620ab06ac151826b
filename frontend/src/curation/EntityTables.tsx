import { Link } from "wouter";
import type { Schemas } from "../api/client";
import { useProject } from "../app/project";
import { Card, format, LabelChip, labelName, labelStyle, Table, t } from "../ui";
import type { Column } from "../ui/Table";
import { corpusLink } from "./urlFilters";
import type { Dashboard } from "./useDashboard";

type Lengths = Pick<Schemas["DashboardLabel"], "lengths" | "mean_length" | "longest">;

function Histogram({ lengths }: Lengths) {
  const most = Math.max(1, ...lengths);
  const names = lengths.map(
    (count, at) => `${at + 1}${at === lengths.length - 1 ? "+" : ""}: ${format.number(count)}`,
  );
  return (
    <span className="histogram" role="img" aria-label={names.join("; ")}>
      {lengths.map((count, at) => (
        <span key={at} title={names[at]}>
          {count > 0 && <i style={{ height: `${(count / most) * 100}%` }} />}
        </span>
      ))}
    </span>
  );
}

const LENGTH_COLUMNS: Column<Lengths>[] = [
  { title: t("Lengths, 1 to 15+", "长度分布（1–15+）"), cell: (row) => <Histogram {...row} /> },
  { title: t("Mean", "平均长度"), numeric: true, cell: (row) => format.number(row.mean_length, 1) },
  { title: t("Longest", "最长"), numeric: true, cell: (row) => format.number(row.longest) },
];

export function ByLabel({ figures }: { figures: Dashboard }) {
  const project = useProject();
  const most = Math.max(1, ...figures.labels.map((row) => row.entities));
  const labelById = (id: number) => project.labels.find((label) => label.id === id);
  return (
    <Card
      title={t("Entities by label", "各标签的实体")}
      lead={t(
        "Lengths are in characters. A model learns a rare label poorly, and a very long span is often a slip.",
        "长度以字符计。样本过少的标签难以学好；过长的实体往往是误标。",
      )}
    >
      <Table
        rows={figures.labels}
        rowKey={(row) => row.label}
        columns={[
          {
            title: t("Label", "标签"),
            cell: ({ label }) => (
              <Link className="plain" href={`/projects/${project.id}/terms?label=${label}`}>
                <LabelChip label={labelById(label)} />
              </Link>
            ),
          },
          {
            title: t("Entities", "实体数"),
            numeric: true,
            cell: ({ label, entities }) => (
              <Link href={corpusLink(project, { label })}>{format.number(entities)}</Link>
            ),
          },
          {
            title: "",
            cell: ({ label, entities }) => (
              <span className="share-bar" aria-hidden>
                <i
                  style={{ ...labelStyle(labelById(label)), width: `${(entities / most) * 100}%` }}
                />
              </span>
            ),
          },
          ...LENGTH_COLUMNS,
        ]}
      />
    </Card>
  );
}

export function BySource({ figures: { sources, more_sources: more } }: { figures: Dashboard }) {
  const project = useProject();
  const hasSpans = project.labels.length > 0;
  const rest = more
    ? t(` Smaller sources not shown: ${more}.`, `另有 ${more} 个较小的来源未列出。`)
    : "";
  return (
    <Card
      title={hasSpans ? t("Entities by source", "各来源的实体") : t("Sources", "来源")}
      lead={
        t(
          "Where sources differ much, a model trained on one does worse on another.",
          "来源之间差异越大，在一个来源上训练的模型用于另一来源时效果越差。",
        ) + rest
      }
    >
      <div className="unwrapped">
        <Table
          rows={sources}
          rowKey={(row) => row.source}
          columns={[
            {
              title: t("Source", "来源"),
              cell: ({ source }) =>
                source ? (
                  <Link
                    className="sentence-source"
                    title={source}
                    href={corpusLink(project, { source })}
                  >
                    {source}
                  </Link>
                ) : (
                  <span className="muted">{t("None", "无")}</span>
                ),
            },
            {
              title: t("Accepted", "已采纳"),
              numeric: true,
              cell: (row) => `${format.number(row.accepted)} / ${format.number(row.sentences)}`,
            },
            hasSpans && {
              title: t("Entities", "实体数"),
              numeric: true,
              cell: (row) => format.number(row.entities),
            },
            ...(hasSpans ? LENGTH_COLUMNS.slice(0, 2) : []),
            ...project.labels.map((label) => ({
              title: labelName(label),
              numeric: true,
              cell: (row: Schemas["DashboardSource"]) =>
                format.number(row.labels.find((use) => use.label === label.id)?.count ?? 0),
            })),
          ]}
        />
      </div>
    </Card>
  );
}
