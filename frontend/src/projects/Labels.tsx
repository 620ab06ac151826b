import { useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import { inProject, type Label, refreshProject, useProject } from "../app/project";
import {
  Button,
  Card,
  Dialog,
  EditForm,
  Empty,
  LabelChip,
  LinkButton,
  Table,
  TextArea,
  TextField,
  t,
} from "../ui";

function LabelDialog({ label, onClose }: { label: Label | undefined; onClose: () => void }) {
  const project = useProject();
  async function save(body: Schemas["PatchedLabelEditRequest"]) {
    const path = { project_id: project.id, label_id: label?.id ?? 0 };
    await ok(
      label
        ? api.PATCH("/api/projects/{project_id}/labels/{label_id}", { params: { path }, body })
        : api.POST("/api/projects/{project_id}/labels", {
            ...inProject(project),
            body: { name: "", ...body },
          }),
    );
    await refreshProject(project);
    onClose();
  }
  const saved: Partial<Label> = label ?? {};
  return (
    <Dialog
      title={label ? t("Edit label", "编辑标签") : t("Add label", "添加标签")}
      onClose={onClose}
    >
      <EditForm
        name={`label ${label?.id}`}
        saved={saved}
        save={save}
        read={(value) => ({
          name: value("name"),
          name_en: value("name_en"),
          name_zh: value("name_zh"),
          key: value("key").toLowerCase(),
          colour: value("colour"),
          definition: value("definition"),
          examples: value("examples")
            .split(/\r?\n/)
            .filter((line) => line.trim()),
        })}
      >
        {(shown) => (
          <>
            <div className="label-fields">
              <TextField
                label={t("Name in files", "文件中的名称")}
                name="name"
                defaultValue={shown.name}
                placeholder="symptom"
                required
              />
              <TextField
                label={t("Chinese name", "中文名")}
                name="name_zh"
                defaultValue={shown.name_zh}
              />
              <TextField
                label={t("English name", "英文名")}
                name="name_en"
                defaultValue={shown.name_en}
              />
              <div>
                <TextField
                  label={t("Key", "快捷键")}
                  name="key"
                  defaultValue={shown.key}
                  maxLength={1}
                  placeholder={label ? "" : t("Auto", "自动")}
                />
                <TextField
                  label={t("Colour", "颜色")}
                  name="colour"
                  type="color"
                  defaultValue={shown.colour ?? "#857c6c"}
                />
              </div>
            </div>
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

export function Labels() {
  const { id, labels } = useProject();
  const [editing, setEditing] = useState<{ label?: Label }>();
  const add = (
    <Button kind="primary" onClick={() => setEditing({})}>
      {t("Add label", "添加标签")}
    </Button>
  );
  return (
    <>
      {labels.length === 0 ? (
        <Empty title={t("No labels yet", "还没有标签")} action={add}>
          {t(
            "Add the kinds of thing to mark, or import a labelled file, which brings its own.",
            "请添加要标注的类别，或导入已标注文件以带入其标签。",
          )}
        </Empty>
      ) : (
        <Card
          title={t("Labels", "标签")}
          lead={t(
            "Annotators see each definition and its examples beside the text.",
            "标注员可在文本旁看到各标签的定义和示例。",
          )}
          actions={
            <>
              <LinkButton href={`/projects/${id}/maintenance`}>
                {t("Merge or delete…", "合并或删除…")}
              </LinkButton>
              {add}
            </>
          }
        >
          <Table
            rows={labels}
            rowKey={(label) => label.id}
            columns={[
              { title: t("Label", "标签"), cell: (label) => <LabelChip label={label} /> },
              { title: t("Key", "快捷键"), cell: (label) => label.key && <kbd>{label.key}</kbd> },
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
                  <Button small onClick={() => setEditing({ label })}>
                    {t("Edit", "编辑")}
                  </Button>
                ),
              },
            ]}
          />
        </Card>
      )}
      {editing && (
        <LabelDialog
          label={labels.find(({ id }) => id === editing.label?.id) ?? editing.label}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
