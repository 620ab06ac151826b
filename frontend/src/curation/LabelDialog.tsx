import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import { type Label, refreshProject, useProject } from "../app/project";
import { fromApi, mapLabels } from "../markup";
import {
  Button,
  Dialog,
  Form,
  format,
  Highlighted,
  Loaded,
  labelName,
  SelectField,
  TextField,
  t,
} from "../ui";

export type Kind = Schemas["LabelChange"]["kind"];

export const VERBS: Record<Kind, string> = {
  rename: t("Rename", "重命名"),
  merge: t("Merge", "合并"),
  delete: t("Delete", "删除"),
};

const EFFECTS: Record<Kind, string> = {
  rename: t("They keep their label, under its new name.", "它们的标签不变，仅名称改变。"),
  merge: t("They will count as the other label's.", "它们将归入另一个标签。"),
  delete: t("They will count as never marked.", "它们将视为未曾标注。"),
};

interface Props {
  kind: Kind;
  label: Label;
  onClose: () => void;
}

export function LabelDialog({ kind, label, onClose }: Props) {
  const project = useProject();
  const others = project.labels.filter(({ id }) => id !== label.id);
  const [into, setInto] = useState<number>();
  const [names, setNames] = useState<Schemas["LabelNamesRequest"]>({});
  const params = { path: { project_id: project.id, label_id: label.id } };
  const use = useQuery({
    // The key is not under the project's, or `refreshProject` would ask about a deleted label.
    queryKey: ["label-use", label.id],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/labels/{label_id}/use", { params })),
    gcTime: 0,
  });
  const change = useMutation({
    mutationFn: () =>
      ok(
        {
          rename: () =>
            api.POST("/api/projects/{project_id}/labels/{label_id}/rename", {
              params,
              body: names,
            }),
          merge: () =>
            api.POST("/api/projects/{project_id}/labels/{label_id}/merge", {
              params,
              body: { into: into ?? 0 },
            }),
          delete: () => api.POST("/api/projects/{project_id}/labels/{label_id}/retire", { params }),
        }[kind](),
      ),
    onSuccess: () => refreshProject(project).then(onClose),
  });
  const changedLabel = kind === "delete" ? undefined : (into ?? label.id);
  const after = (spans: Schemas["Span"][]) =>
    mapLabels(fromApi(spans), (id) => (id === label.id ? changedLabel : id)).spans;
  const nameField = (name: keyof typeof names, title: string) => (
    <TextField
      label={title}
      name={name}
      defaultValue={label[name]}
      maxLength={100}
      required
      onChange={(event) => setNames({ ...names, [name]: event.target.value })}
    />
  );
  return (
    <Dialog
      wide
      title={t(`${VERBS[kind]} “${labelName(label)}”`, `${VERBS[kind]}“${labelName(label)}”`)}
      onClose={onClose}
    >
      <Form error={change.error} onSubmit={() => change.mutate()}>
        {kind === "rename" && (
          <div className="row">
            {nameField("name", t("Name in files", "文件中的名称"))}
            {nameField("name_zh", t("Chinese name", "中文名"))}
            {nameField("name_en", t("English name", "英文名"))}
          </div>
        )}
        {kind === "merge" && (
          <div className="row">
            <SelectField
              label={t("Merge into", "合并到")}
              required
              defaultValue=""
              onChange={(event) => setInto(Number(event.target.value))}
            >
              <option value="" disabled>
                {t("Choose a label", "请选择标签")}
              </option>
              {others.map((other) => (
                <option key={other.id} value={other.id}>
                  {labelName(other)}
                </option>
              ))}
            </SelectField>
          </div>
        )}
        <Loaded query={use}>
          {({ entities, sentences, samples }) => (
            <>
              <p>
                {entities === 0
                  ? t("No accepted span has this label.", "已采纳的标注中没有此标签。")
                  : t(
                      `Accepted spans with this label: ${format.number(entities)}, in ${format.number(sentences)} ${sentences === 1 ? "sentence" : "sentences"}. `,
                      `此标签有 ${format.number(entities)} 个已采纳的实体，分布在 ${format.number(sentences)} 句中。`,
                    ) + EFFECTS[kind]}
              </p>
              {samples.length > 0 && (
                <div className="label-preview">
                  <h3 className="muted">{t("Now", "现在")}</h3>
                  <h3 className="muted">{t("Afterwards", "更改后")}</h3>
                  {samples.flatMap(({ id, text, spans }) => [
                    <Highlighted key={id} text={text} spans={spans} labels={project.labels} />,
                    <Highlighted
                      key={-id}
                      text={text}
                      spans={after(spans)}
                      labels={[...others, { ...label, ...names }]}
                    />,
                  ])}
                </div>
              )}
            </>
          )}
        </Loaded>
        <div className="row">
          <Button type="submit" kind="primary" busy={change.isPending} disabled={!use.data}>
            {VERBS[kind]}
          </Button>
          <Button onClick={onClose}>{t("Cancel", "取消")}</Button>
          <span className="muted small">
            {t(
              "Everyone's annotations are kept, so you can undo this whatever is done afterwards.",
              "所有人的原始标注都会保留，无论此后有何操作，都可撤销。",
            )}
          </span>
        </div>
      </Form>
    </Dialog>
  );
}
