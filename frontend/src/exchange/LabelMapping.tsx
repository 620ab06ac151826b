import { labelsOfKind, useProject } from "../app/project";
import { LAYER_NAMES } from "../projects/layerNames";
import { Card, format, labelName, Table, t } from "../ui";
import { optionElements } from "./fields";
import type { Editing } from "./UploadSummary";
import type { Choices, Summary } from "./uploads";

type Kind = keyof NonNullable<Choices["labels_by_kind"]>;

const TITLES: Record<Kind, string> = {
  span: t("Labels", "标签"),
  attribute: LAYER_NAMES.attributes,
  relation: LAYER_NAMES.relations,
  category: LAYER_NAMES.categories,
};
const LEFT_OUT = t("Leave these out", "不导入");

interface Props {
  summary: Summary;
  editing?: Editing;
}

/** What each of the files' labels becomes, in one table for each kind. */
export function LabelMapping(props: Props) {
  return (Object.keys(TITLES) as Kind[]).map((kind) => (
    <KindMapping key={kind} kind={kind} {...props} />
  ));
}

function KindMapping({ kind, summary, editing }: Props & { kind: Kind }) {
  const project = useProject();
  const labels = kind === "span" ? project.labels : labelsOfKind(project, kind);
  const projectLabels = new Map(labels.map((label) => [label.name, labelName(label)]));
  const rows: { name: string; target: string; count: number }[] =
    kind === "span"
      ? summary.labels.map((row) => ({ ...row, count: row.spans }))
      : (summary.layer_labels ?? []).filter((row) => row.kind === kind);
  if (rows.length === 0) return null;
  const byKind = editing?.choices.labels_by_kind;
  const chosen = new Map(Object.entries(byKind?.[kind] ?? {}));
  const choose = (name: string, target: string) =>
    editing?.change({
      labels_by_kind: { ...byKind, [kind]: { ...byKind?.[kind], [name]: target } },
      create_labels: true,
    });
  const newLabels = (...names: string[]) =>
    names
      .filter((name) => name && !projectLabels.has(name))
      .map((name) => [name, t(`New label: ${name}`, `新建标签“${name}”`)]);
  return (
    <Card
      title={TITLES[kind]}
      lead={
        editing &&
        t("Say what each label in the files becomes.", "请指定文件中的每个标签导入为什么。")
      }
    >
      <Table
        rows={rows}
        rowKey={(row) => row.name}
        columns={[
          { title: t("In the files", "文件中的标签"), cell: (row) => row.name },
          {
            title: kind === "span" ? t("Entities", "实体数") : t("Times used", "使用次数"),
            numeric: true,
            cell: (row) => format.number(row.count),
          },
          {
            title: t("In the project", "项目中的标签"),
            cell: ({ name, target }) =>
              editing ? (
                <select
                  className="input"
                  aria-label={
                    kind === "span"
                      ? t(`What ${name} becomes`, `${name} 导入为`)
                      : t(`What the ${kind} ${name} becomes`, `${TITLES[kind]} ${name} 导入为`)
                  }
                  value={chosen.get(name) ?? target}
                  onChange={(event) => choose(name, event.target.value)}
                >
                  {optionElements(Object.fromEntries(newLabels(target, name)))}
                  {optionElements(Object.fromEntries(projectLabels))}
                  <option value="">{LEFT_OUT}</option>
                </select>
              ) : (
                (projectLabels.get(target) ?? (target || LEFT_OUT))
              ),
          },
        ]}
      />
    </Card>
  );
}
