import { api, ok, type Schemas } from "../api/client";
import {
  allLabels,
  inProject,
  type Label,
  type LayerLabel,
  refreshProject,
  useProject,
} from "../app/project";
import { CheckField, Dialog, EditForm, type FieldValue, TextArea, TextField, t } from "../ui";
import { NAMES, type NamePart, partOf, withPart } from "./attributes";
import { AppliesToField, PairsField, readAppliesTo, readPairs } from "./ScopeFields";

type Field = "names" | "key" | "definition" | "applies_to" | "pairs" | "is_default";

interface Subject {
  kind: LayerLabel["kind"];
  /** The noun in the dialog's title. */
  noun: string;
  /** An example of the name in files. */
  example?: string;
  part?: NamePart;
  /** "definition" brings the colour and the examples too. */
  fields: Field[];
}

const SUBJECTS = {
  span: {
    kind: "span",
    noun: t("label", "标签"),
    example: "symptom",
    fields: ["names", "key", "definition"],
  },
  choice: {
    kind: "attribute",
    noun: t("attribute", "属性"),
    part: "attribute",
    fields: ["names", "applies_to"],
  },
  value: {
    kind: "attribute",
    noun: t("value", "取值"),
    part: "value",
    fields: ["names", "key", "is_default", "definition"],
  },
  flag: {
    kind: "attribute",
    noun: t("flag", "开关"),
    fields: ["names", "key", "applies_to", "is_default", "definition"],
  },
  codes: { kind: "codes", noun: t("what takes codes", "编码的适用范围"), fields: ["applies_to"] },
  relation: {
    kind: "relation",
    noun: t("relation", "关系"),
    example: "treats",
    fields: ["names", "pairs", "definition"],
  },
  category: {
    kind: "category",
    noun: t("category", "类别"),
    example: "diagnosis",
    fields: ["names", "key", "definition"],
  },
} satisfies Record<string, Subject>;

export const NAME_TITLES = {
  name: t("Name in files", "文件中的名称"),
  name_zh: t("Chinese name", "中文名"),
  name_en: t("English name", "英文名"),
};

export interface Editing {
  subject: keyof typeof SUBJECTS;
  /** Without one, a label is added. */
  label?: Label;
  /** For a new value: any value of its choice. */
  beside?: Label;
}

/** Adds or edits a label of any kind. */
export function LabelEditor({ onClose, ...editing }: Editing & { onClose: () => void }) {
  const project = useProject();
  const { kind, noun, example, part = "whole", fields }: Subject = SUBJECTS[editing.subject];
  const stored = allLabels(project);
  const label = stored.find(({ id }) => id === editing.label?.id) ?? editing.label;
  const saved: Partial<LayerLabel> = label ?? {};
  const has = (field: Field) => fields.includes(field);

  async function save(body: Schemas["PatchedLabelEditRequest"]) {
    const path = { project_id: project.id, label_id: label?.id ?? 0 };
    await ok(
      label
        ? api.PATCH("/api/projects/{project_id}/labels/{label_id}", { params: { path }, body })
        : api.POST("/api/projects/{project_id}/labels", {
            ...inProject(project),
            body: { ...body, kind },
          }),
    );
    await refreshProject(project);
    onClose();
  }

  function readNames(value: FieldValue) {
    const typed = (name: string) =>
      value(name).trim() || (part === "whole" ? "" : value("name").trim());
    const was = label ?? editing.beside;
    return Object.fromEntries(
      NAMES.map((name) => [name, withPart(was?.[name] ?? "", part, typed(name))]),
    );
  }

  const read = (value: FieldValue): Schemas["PatchedLabelEditRequest"] => ({
    ...(has("names") && readNames(value)),
    ...(has("key") && { key: kind === "span" ? value("key").toLowerCase() : value("key") }),
    ...(has("applies_to") && { applies_to: readAppliesTo(value, project.labels) }),
    ...(has("pairs") && { pairs: readPairs(value) }),
    ...(has("is_default") && { is_default: Boolean(value("is_default")) }),
    ...(has("definition") && {
      colour: value("colour"),
      definition: value("definition"),
      examples: value("examples")
        .split(/\r?\n/)
        .filter((line) => line.trim()),
    }),
  });

  return (
    <Dialog
      title={label ? t(`Edit ${noun}`, `编辑${noun}`) : t(`Add ${noun}`, `添加${noun}`)}
      onClose={onClose}
    >
      <EditForm name={`${editing.subject} ${label?.id}`} saved={saved} save={save} read={read}>
        {(shown) => (
          <>
            {has("names") && (
              <div className="label-fields">
                {NAMES.map((name) => (
                  <TextField
                    key={name}
                    label={NAME_TITLES[name]}
                    name={name}
                    defaultValue={partOf(shown[name] ?? "", part)}
                    placeholder={name === "name" ? example : undefined}
                    required={name === "name"}
                  />
                ))}
                <div>
                  {has("key") && (
                    <TextField
                      label={t("Key", "快捷键")}
                      name="key"
                      defaultValue={shown.key}
                      maxLength={1}
                      placeholder={label ? "" : t("Auto", "自动")}
                    />
                  )}
                  {has("definition") && (
                    <TextField
                      label={t("Colour", "颜色")}
                      name="colour"
                      type="color"
                      defaultValue={shown.colour ?? "#857c6c"}
                    />
                  )}
                </div>
              </div>
            )}
            {has("applies_to") && <AppliesToField chosen={shown.applies_to} />}
            {has("pairs") && <PairsField chosen={shown.pairs} />}
            {has("is_default") && (
              <CheckField
                label={t("Give it to each new span by default", "默认赋给每个新片段")}
                name="is_default"
                defaultChecked={shown.is_default}
              />
            )}
            {has("definition") && (
              <>
                <TextArea
                  label={t("Definition", "定义")}
                  name="definition"
                  defaultValue={shown.definition}
                />
                <TextArea
                  label={t("Examples, one a line", "示例（每行一个）")}
                  name="examples"
                  defaultValue={shown.examples?.join("\n")}
                />
              </>
            )}
            {!label && (
              <p className="muted small">
                {t(
                  "In sentences that are already labelled, a new label counts as unknown, not as absent.",
                  "对于已标注的句子，新标签视为“未知”，而非“不存在”。",
                )}
              </p>
            )}
          </>
        )}
      </EditForm>
    </Dialog>
  );
}
