import type { Label, LayerLabel } from "../app/project";
import { Badge, Button, LabelChip, Table, t, valueName } from "../ui";
import { isChoiceValue } from "./attributes";
import { Scope } from "./ScopeFields";

interface Props<L> {
  /** Of the first column. */
  title: string;
  labels: readonly L[];
  onEdit: (label: L) => void;
}

/** Labels of one kind, with what annotators are told of each. */
export function LabelRows<L extends Label | LayerLabel>({ title, labels, onEdit }: Props<L>) {
  const areRelations = labels.some((label) => "kind" in label && label.kind === "relation");
  return (
    <Table
      rows={labels}
      rowKey={(label) => label.id}
      columns={[
        {
          title,
          cell: (label) => (
            <span className="row">
              <LabelChip
                label={
                  isChoiceValue(label) ? { name: valueName(label), colour: label.colour } : label
                }
              />
              {"is_default" in label && label.is_default && <Badge>{t("Default", "默认")}</Badge>}
            </span>
          ),
        },
        areRelations
          ? { title: t("Joins", "连接"), cell: (label) => <Scope label={label as LayerLabel} /> }
          : {
              title: <span className="key-column">{t("Key", "快捷键")}</span>,
              cell: (label) => label.key && <kbd>{label.key}</kbd>,
            },
        { title: t("In files", "文件中的名称"), cell: (label) => <code>{label.name}</code> },
        {
          title: t("Definition and examples", "定义与示例"),
          cell: (label) => (
            <>
              <p className="prose">{label.definition}</p>
              <p className="muted small">{label.examples.join("、")}</p>
            </>
          ),
        },
        {
          title: "",
          numeric: true,
          cell: (label) => (
            <Button small onClick={() => onEdit(label)}>
              {t("Edit", "编辑")}
            </Button>
          ),
        },
      ]}
    />
  );
}
