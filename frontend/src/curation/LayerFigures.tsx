import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Schemas } from "../api/client";
import { type LayerLabel, useProject } from "../app/project";
import { useCodeNames } from "../terminology/useCodeNames";
import { attributeName, Card, format, labelName, labelStyle, t, valueName } from "../ui";
import { NO_CATEGORY, unsetFilter } from "./LayerFilters";
import { corpusLink } from "./urlFilters";

type Layers = Schemas["DashboardLayers"];

interface Row {
  name: string;
  count: number;
  /** The filters that find what is counted. */
  filters: Record<string, string | number>;
  /** Gives the bar its colour. */
  label?: LayerLabel;
}

function Bars({ rows }: { rows: Row[] }) {
  const project = useProject();
  const most = Math.max(1, ...rows.map((row) => row.count));
  return (
    <ul className="layer-bars">
      {rows.map(({ name, count, filters, label }, at) => (
        <li key={at}>
          <Link className="plain" href={corpusLink(project, filters)} title={name}>
            <span>{name}</span>
            <span className="share-bar" aria-hidden>
              <i style={{ ...labelStyle(label), width: `${(count / most) * 100}%` }} />
            </span>
            <span>{format.number(count)}</span>
          </Link>
        </li>
      ))}
    </ul>
  );
}

interface CardProps {
  title: string;
  lead: string;
  layer: { unknown_in: number };
  children: ReactNode;
}

function LayerCard({ title, lead, layer, children }: CardProps) {
  const count = format.number(layer.unknown_in);
  return (
    <Card title={title} lead={lead}>
      {children}
      {layer.unknown_in > 0 && (
        <p className="muted small">
          {t(
            `Sentences accepted before this layer, or one of its labels, was added: ${count}.`,
            `有 ${count} 句在此标注层（或其中某个标签）添加之前就已采纳。`,
          )}
        </p>
      )}
    </Card>
  );
}

function Codes({ codes }: { codes: Schemas["DashboardCodes"] }) {
  const names = useCodeNames(codes.commonest.map(({ code }) => code));
  const distinct = format.number(codes.distinct);
  return (
    <LayerCard
      title={t("Codes", "编码")}
      lead={t("Spans whose label takes codes.", "可编码的片段。")}
      layer={codes}
    >
      <Bars
        rows={[
          { name: t("With a code", "有编码"), count: codes.coded, filters: { coded: "true" } },
          { name: t("Without", "无编码"), count: codes.uncoded, filters: { coded: "false" } },
        ]}
      />
      {codes.distinct > 0 && (
        <div>
          <h3>{t(`The commonest of ${distinct}`, `最常用的编码（共 ${distinct} 种）`)}</h3>
          <Bars
            rows={codes.commonest.map(({ code, count }) => ({
              name: `${code} ${names.get(code) ?? ""}`,
              count,
              filters: { code },
            }))}
          />
        </div>
      )}
    </LayerCard>
  );
}

/** A card for each layer that is on. Every count leads to its sentences. */
export function LayerFigures({ layers, entities }: { layers: Layers; entities: number }) {
  const { nesting, attributes, codes, relations, categories } = layers;
  const project = useProject();
  const labelById = (id: number) => project.layer_labels.find((label) => label.id === id);
  const rowsOf = (filter: string, totals: Schemas["LabelTotal"][]): Row[] =>
    totals.map(({ label: id, count }) => {
      const label = labelById(id);
      const name = label?.kind === "attribute" ? valueName(label) : labelName(label);
      return { name, count, label, filters: { [filter]: id } };
    });
  return (
    <div className="layer-cards">
      {categories && (
        <LayerCard
          title={t("Categories", "类别")}
          lead={t("Accepted sentences in each.", "各类别已采纳的句数。")}
          layer={categories}
        >
          <Bars
            rows={[
              ...rowsOf("category", categories.labels),
              {
                name: t("No category", "无类别"),
                count: categories.unset,
                filters: { category: NO_CATEGORY },
              },
            ]}
          />
        </LayerCard>
      )}
      {attributes && (
        <LayerCard
          title={t("Attributes", "属性")}
          lead={t("Spans with each value.", "各取值的片段数。")}
          layer={attributes}
        >
          {attributes.attributes.map(({ values, unset }) => {
            const first = labelById(values[0]?.label ?? 0);
            if (!first) return null;
            const filters = { attribute: unsetFilter(first.id) };
            const notSet = { name: t("Not set", "未设置"), count: unset, filters };
            return (
              <div key={first.id}>
                <h3>{attributeName(first)}</h3>
                <Bars rows={[...rowsOf("attribute", values), notSet]} />
              </div>
            );
          })}
        </LayerCard>
      )}
      {codes && <Codes codes={codes} />}
      {relations && (
        <LayerCard
          title={t("Relations", "关系")}
          lead={t("Accepted relations with each label.", "各标签已采纳的关系数。")}
          layer={relations}
        >
          <Bars rows={rowsOf("relation", relations.labels)} />
        </LayerCard>
      )}
      {nesting && (
        <LayerCard
          title={t("Nesting", "嵌套")}
          lead={t(
            "Spans inside, around or across another. BIO files cannot hold them all.",
            "与其他片段嵌套或交叉的片段。BIO 文件无法全部保留。",
          )}
          layer={nesting}
        >
          <Bars
            rows={[
              { name: t("Nested", "嵌套"), count: nesting.nested, filters: { nested: "true" } },
              {
                name: t("On their own", "不重叠"),
                count: entities - nesting.nested,
                filters: { nested: "false" },
              },
            ]}
          />
        </LayerCard>
      )}
    </div>
  );
}
