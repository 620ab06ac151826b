import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import {
  allLabels,
  type Label,
  type LayerLabel,
  labelsOfKind,
  type Project,
  refreshProject,
  useProject,
} from "../app/project";
import { fromApi, type Markup, mapLabels } from "../markup";
import {
  grouped,
  isChoiceValue,
  NAMES,
  type Names,
  partOf,
  withPart,
} from "../projects/attributes";
import { NAME_TITLES } from "../projects/LabelEditor";
import { LAYER_NAMES } from "../projects/layerNames";
import {
  attributeName,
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
import "./curation.css";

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

/** What is counted of a label of each kind. */
const USES: Record<LayerLabel["kind"], string> = {
  span: t("Accepted spans with this label", "带此标签的已采纳实体"),
  attribute: t("Accepted spans that have it", "带此属性的已采纳实体"),
  relation: t("Accepted relations with this label", "带此标签的已采纳关系"),
  category: t("Accepted sentences in this category", "属于此类别的已采纳句子"),
  codes: t("Accepted spans with a code", "带编码的已采纳实体"),
  nesting: t("Accepted spans that nest", "嵌套的已采纳实体"),
};

export const kindOf = (label: Label) => (label as Partial<LayerLabel>).kind ?? "span";

/** The labels of its kind or, for a value, of its choice. */
export function mergeTargets(project: Project, label: Label) {
  const kind = kindOf(label);
  let alike: Label[] = kind === "span" ? project.labels : labelsOfKind(project, kind);
  if (kind === "attribute")
    alike = grouped(alike).find((group) => group.some(({ id }) => id === label.id)) ?? [];
  return alike.filter(({ id }) => id !== label.id);
}

/** What becomes of the uses of a label, and of all that is said of a span label's spans. */
function effects(change: Kind, label: Label, uses: Schemas["LabelUse"][]) {
  const kind = kindOf(label);
  const count = uses.reduce((sum, use) => sum + use.entities, 0);
  const [{ sentences, resting }] = uses as [Schemas["LabelUse"]];
  const where =
    uses.length > 1 || kind === "category" || count === 0
      ? ""
      : t(
          `, in ${format.number(sentences)} ${sentences === 1 ? "sentence" : "sentences"}`,
          `，分布在 ${format.number(sentences)} 句中`,
        );
  const said = [
    t(
      `${USES[kind]}: ${format.number(count)}${where}.`,
      `${USES[kind]}：${format.number(count)} 个${where}。`,
    ),
  ];
  if (kind === "nesting")
    said.push(
      t("Nesting can be turned off only while nothing nests.", "没有任何嵌套时才能关闭嵌套。"),
    );
  else if (kind === "codes")
    said.push(
      t("Codes are hidden until you turn them on again.", "编码将被隐藏，重新启用后即可恢复。"),
    );
  else if (count > 0 && kind === "attribute" && change === "delete")
    said.push(t("The spans stay, without it.", "片段保留，仅去掉此属性。"));
  else if (count > 0) said.push(EFFECTS[change]);
  const layers = (["attributes", "codes", "relations"] as const)
    .filter((layer) => change !== "rename" && resting[layer] > 0)
    .map((layer) => `${LAYER_NAMES[layer].toLowerCase()} ${format.number(resting[layer])}`)
    .join(t(", ", "、"));
  if (layers)
    said.push(
      change === "delete"
        ? t(`What rests on them goes too: ${layers}.`, `依附于它们的标注也一并去掉：${layers}。`)
        : t(`They keep what rests on them: ${layers}.`, `依附于它们的标注保留：${layers}。`),
    );
  return said.join(t(" ", ""));
}

interface Props {
  kind: Kind;
  /** One label or, if `isChoice`, all of the values of a choice, which is changed as a whole. */
  labels: [Label, ...Label[]];
  isChoice?: boolean;
  onClose: () => void;
}

export function LabelDialog({ kind, labels, isChoice, onClose }: Props) {
  const project = useProject();
  const [label] = labels;
  const ids = labels.map(({ id }) => id);
  const [into, setInto] = useState<number>();
  const [typed, setTyped] = useState<Partial<Names>>({});
  const part = isChoice ? "attribute" : isChoiceValue(label) ? "value" : "whole";
  const newNames = (was: Label): Partial<Names> =>
    Object.fromEntries(
      Object.entries(typed).map(([name, text]) => [
        name,
        withPart(was[name as keyof Names], part, text.trim()),
      ]),
    );
  const at = (label_id: number) => ({ params: { path: { project_id: project.id, label_id } } });
  const use = useQuery({
    // The key is not under the project's, or `refreshProject` would ask about a deleted label.
    queryKey: ["label-use", ids],
    queryFn: () =>
      Promise.all(
        ids.map((id) => ok(api.GET("/api/projects/{project_id}/labels/{label_id}/use", at(id)))),
      ),
    gcTime: 0,
  });
  const change = useMutation({
    mutationFn: () =>
      ok(
        {
          rename: () =>
            api.POST("/api/projects/{project_id}/labels/{label_id}/rename", {
              ...at(label.id),
              body: newNames(label),
            }),
          merge: () =>
            api.POST("/api/projects/{project_id}/labels/{label_id}/merge", {
              ...at(label.id),
              body: { into: into ?? 0 },
            }),
          delete: () =>
            api.POST(
              `/api/projects/{project_id}/labels/{label_id}/${isChoice ? "retire-attribute" : "retire"}`,
              at(label.id),
            ),
        }[kind](),
      ),
    onSuccess: () => refreshProject(project).then(onClose),
  });

  function after(markup: Markup): Markup {
    if (kindOf(label) === "codes")
      return { ...markup, spans: markup.spans.map((span) => ({ ...span, codes: [] })) };
    return mapLabels(markup, (id) =>
      !ids.includes(id) ? id : kind === "delete" ? undefined : (into ?? id),
    );
  }
  const now = allLabels(project);
  const renamed = now.map((each) =>
    ids.includes(each.id) ? { ...each, ...newNames(each) } : each,
  );
  const isSwitch = ["nesting", "codes"].includes(kindOf(label));
  const verb = isSwitch ? t("Turn off", "关闭") : VERBS[kind];
  const name = isChoice ? attributeName(label) : labelName(label);
  return (
    <Dialog wide title={t(`${verb} “${name}”`, `${verb}“${name}”`)} onClose={onClose}>
      <Form error={change.error} onSubmit={() => change.mutate()}>
        {kind === "rename" && (
          <div className="row">
            {NAMES.map((field) => (
              <TextField
                key={field}
                label={NAME_TITLES[field]}
                name={field}
                defaultValue={partOf(label[field], part)}
                maxLength={100}
                required
                onChange={(event) => setTyped({ ...typed, [field]: event.target.value })}
              />
            ))}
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
              {mergeTargets(project, label).map((other) => (
                <option key={other.id} value={other.id}>
                  {labelName(other)}
                </option>
              ))}
            </SelectField>
          </div>
        )}
        <Loaded query={use}>
          {(uses) => {
            const byId = new Map(
              uses.flatMap(({ samples }) => samples).map((each) => [each.id, each]),
            );
            const samples = kindOf(label) === "nesting" ? [] : [...byId.values()].slice(0, 5);
            return (
              <>
                <p>{effects(kind, label, uses)}</p>
                {samples.length > 0 && (
                  <div className="label-preview">
                    <h3 className="muted">{t("Now", "现在")}</h3>
                    <h3 className="muted">{t("Afterwards", "更改后")}</h3>
                    {samples.flatMap(({ id, text, ...markup }) => [
                      <Highlighted key={id} text={text} {...fromApi(markup)} labels={now} />,
                      <Highlighted
                        key={-id}
                        text={text}
                        {...after(fromApi(markup))}
                        labels={renamed}
                      />,
                    ])}
                  </div>
                )}
              </>
            );
          }}
        </Loaded>
        <div className="row">
          <Button type="submit" kind="primary" busy={change.isPending} disabled={!use.data}>
            {verb}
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
