import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, ok } from "../api/client";
import {
  inProject,
  type LayerLabel,
  labelsOfKind,
  type Project,
  refreshProject,
  useProject,
} from "../app/project";
import { LabelDialog } from "../curation/LabelDialog";
import { usePass } from "../curation/usePass";
import { TerminologySettings } from "../terminology/TerminologySettings";
import { attributeName, Badge, Button, Card, CheckField, ErrorNote, LinkButton, t } from "../ui";
import { grouped, isChoiceValue } from "./attributes";
import { type Editing, LabelEditor } from "./LabelEditor";
import { LabelRows } from "./LabelRows";
import { LAYER_NAMES } from "./layerNames";
import { NewAttribute } from "./NewAttribute";
import { Scope } from "./ScopeFields";

type Layer = Project["layers"][number];
type Edit = (editing: Editing) => void;

const PURPOSES: Record<Layer, string> = {
  nesting: t(
    "Lets a span lie inside another, as 胃 does in 胃溃疡, or overlap it, or share its words.",
    "允许片段位于另一片段之中（如“胃溃疡”中的“胃”）、相互重叠，或同一段文字有两个标签。",
  ),
  attributes: t(
    "Say more about a span, such as that 发热 in 无发热 is absent.",
    "为片段补充说明，例如“无发热”中的“发热”是被否定的。",
  ),
  codes: t(
    "Link a span to a terminology such as ICD-10, so that 头疼 and 头痛 count as one thing.",
    "将片段对应到 ICD-10 等术语集，使“头疼”和“头痛”归为同一概念。",
  ),
  relations: t(
    "Join one span to another, such as a drug to the disease that it treats.",
    "把一个片段连向另一个，例如从药物指向它所治疗的疾病。",
  ),
  categories: t(
    "Classify the whole sentence, such as by a question's intent.",
    "为整句分类，例如问句的意图。",
  ),
};

/** A change that needs no form. */
function useChange<Value = void>(send: (value: Value) => Promise<unknown>) {
  const project = useProject();
  return useMutation({ mutationFn: send, onSettled: () => refreshProject(project) });
}

function LayerCard(props: { layer: Layer; actions: ReactNode; children?: ReactNode }) {
  const { layer, actions, children } = props;
  const isOn = useProject().layers.includes(layer);
  return (
    <Card
      title={LAYER_NAMES[layer]}
      lead={PURPOSES[layer]}
      actions={
        <>
          {isOn && <Badge tone="good">{t("On", "已启用")}</Badge>}
          {actions}
        </>
      }
    >
      {children}
    </Card>
  );
}

function AppliesTo({ label }: { label: LayerLabel }) {
  return (
    <span className="muted small grow">
      {t("Applies to: ", "适用于：")}
      <Scope label={label} />
    </span>
  );
}

function Switch({ kind, children }: { kind: "nesting" | "codes"; children?: ReactNode }) {
  const project = useProject();
  const [label] = labelsOfKind(project, kind);
  const [turningOff, setTurningOff] = useState<LayerLabel>();
  const turnOn = useChange(() =>
    ok(api.POST("/api/projects/{project_id}/layers", { ...inProject(project), body: { kind } })),
  );
  return (
    <LayerCard
      layer={kind}
      actions={
        <Button
          busy={turnOn.isPending}
          onClick={() => (label ? setTurningOff(label) : turnOn.mutate())}
        >
          {label ? t("Turn off…", "关闭…") : t("Turn on", "启用")}
        </Button>
      }
    >
      <ErrorNote error={turnOn.error} />
      {children}
      {turningOff && (
        <LabelDialog kind="delete" labels={[turningOff]} onClose={() => setTurningOff(undefined)} />
      )}
    </LayerCard>
  );
}

function Attributes({ edit }: { edit: Edit }) {
  const project = useProject();
  const values = labelsOfKind(project, "attribute");
  const [isAdding, setIsAdding] = useState(false);
  // Assertion is said of findings. In a project with other names, it starts on every label.
  const findings = project.labels.filter(({ name }) =>
    ["disease", "symptom", "manifestation"].includes(name),
  );
  const body = { applies_to: findings.length > 1 ? findings.map(({ id }) => id) : null };
  const addAssertion = useChange(() =>
    ok(
      api.POST("/api/projects/{project_id}/attributes/assertion", { ...inProject(project), body }),
    ),
  );
  return (
    <LayerCard
      layer="attributes"
      actions={
        <>
          {!values.some(({ name }) => name.startsWith("assertion=")) && (
            <Button
              title={t(
                "Present, absent, possible, history or other person",
                "存在、否定、可能、既往、他人",
              )}
              busy={addAssertion.isPending}
              onClick={() => addAssertion.mutate()}
            >
              {t("Add assertion", "添加断言")}
            </Button>
          )}
          <Button onClick={() => setIsAdding(true)}>{t("Add attribute…", "添加属性…")}</Button>
        </>
      }
    >
      <ErrorNote error={addAssertion.error} />
      {grouped(values).map((group) => {
        const [first] = group;
        const isChoice = isChoiceValue(first);
        return (
          <section key={first.id} className="attribute stack tight">
            <div className="row">
              <h3>{attributeName(first)}</h3>
              <AppliesTo label={first} />
              {isChoice && (
                <>
                  <Button small onClick={() => edit({ subject: "value", beside: first })}>
                    {t("Add value…", "添加取值…")}
                  </Button>
                  <Button small onClick={() => edit({ subject: "choice", label: first })}>
                    {t("Edit attribute", "编辑属性")}
                  </Button>
                </>
              )}
            </div>
            <LabelRows
              title={isChoice ? t("Value", "取值") : t("Flag", "开关")}
              labels={group}
              onEdit={(label) => edit({ subject: isChoice ? "value" : "flag", label })}
            />
          </section>
        );
      })}
      {isAdding && <NewAttribute onClose={() => setIsAdding(false)} />}
    </LayerCard>
  );
}

const LISTS = {
  relation: {
    layer: "relations",
    title: t("Relation", "关系"),
    add: t("Add relation…", "添加关系…"),
  },
  category: {
    layer: "categories",
    title: t("Category", "类别"),
    add: t("Add category…", "添加类别…"),
  },
} as const;

function LabelList(props: { kind: keyof typeof LISTS; edit: Edit; children?: ReactNode }) {
  const { kind, edit, children } = props;
  const { layer, title, add } = LISTS[kind];
  const labels = labelsOfKind(useProject(), kind);
  return (
    <LayerCard
      layer={layer}
      actions={<Button onClick={() => edit({ subject: kind })}>{add}</Button>}
    >
      {labels.length > 0 && (
        <>
          {children}
          <LabelRows
            title={title}
            labels={labels}
            onEdit={(label) => edit({ subject: kind, label })}
          />
        </>
      )}
    </LayerCard>
  );
}

function SeveralCategories() {
  const project = useProject();
  const change = useChange((several_categories: boolean) =>
    ok(
      api.PATCH("/api/projects/{project_id}", {
        ...inProject(project),
        body: { several_categories },
      }),
    ),
  );
  return (
    <>
      <ErrorNote error={change.error} />
      <CheckField
        label={t("A sentence may have several categories", "一句可有多个类别")}
        checked={change.isPending ? change.variables : project.several_categories}
        onChange={({ target }) => change.mutate(target.checked)}
      />
    </>
  );
}

export function Layers() {
  const project = useProject();
  const [editing, setEditing] = useState<Editing>();
  const [codes] = labelsOfKind(project, "codes");
  const isLacking = Boolean(usePass().data?.lacking.length);
  const maintenance = `/projects/${project.id}/maintenance`;
  return (
    <div className="layers stack">
      <div className="row">
        <p className="muted grow">
          {t(
            "A layer marks more than plain spans. The editor shows only those that are on. One that you add later is unknown in the accepted sentences, until a pass completes them.",
            "标注层用于标注片段之外的信息，编辑器只显示已启用的标注层。后来添加的标注层在已采纳的句子中视为“未知”，可通过补标来完成。",
          )}
        </p>
        {project.layers.length > 0 && (
          <LinkButton href={maintenance}>{t("Merge or delete…", "合并或删除…")}</LinkButton>
        )}
        {isLacking && (
          <LinkButton kind="primary" href={maintenance}>
            {t("Start a pass…", "开始补标…")}
          </LinkButton>
        )}
      </div>
      <Switch kind="nesting" />
      <Attributes edit={setEditing} />
      <Switch kind="codes">
        {codes && (
          <div className="row">
            <AppliesTo label={codes} />
            <Button small onClick={() => setEditing({ subject: "codes", label: codes })}>
              {t("Edit", "编辑")}
            </Button>
          </div>
        )}
      </Switch>
      {codes && <TerminologySettings />}
      <LabelList kind="relation" edit={setEditing} />
      <LabelList kind="category" edit={setEditing}>
        <SeveralCategories />
      </LabelList>
      {editing && <LabelEditor {...editing} onClose={() => setEditing(undefined)} />}
    </div>
  );
}
