import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, ok } from "../api/client";
import { allLabels, inProject, type Label, refreshProject, useProject } from "../app/project";
import { grouped, isChoiceValue, partOf } from "../projects/attributes";
import {
  attributeName,
  Badge,
  Button,
  Card,
  ConfirmButton,
  format,
  JobProgress,
  LabelChip,
  Table,
  t,
} from "../ui";
import { type Kind, kindOf, LabelDialog, mergeTargets, VERBS } from "./LabelDialog";
import { useDashboard } from "./useDashboard";

const UNDO_EFFECTS: Record<Kind, string> = {
  rename: t(
    "The label gets its earlier names back, except any that have been changed again since.",
    "该标签恢复原来的名称；此后又被修改过的名称保持不变。",
  ),
  merge: t(
    "The label comes back with all that was marked with it, even in sentences that were fixed, decided or revised since. Sentences where people differed between the two labels return to review. Those that people gave the merged label meanwhile go back to them, to be checked.",
    "该标签及其标注将恢复，此后经过批量修正、裁定或修改的句子也不例外。大家在这两个标签上有分歧的句子会回到审核。期间使用了合并后标签的句子，会退回给标注人复查。",
  ),
  delete: t(
    "The label comes back with all that was marked with it, even in sentences that were fixed, decided or revised since. Sentences where people differed in this label return to review. Those that people labelled without it go back to them, to be checked.",
    "该标签及其标注将恢复，此后经过批量修正、裁定或修改的句子也不例外。大家在该标签上有分歧的句子会回到审核。期间在缺少该标签的情况下标注的句子，会退回给标注人复查。",
  ),
};

const KIND_NAMES = {
  span: t("Span", "片段"),
  attribute: t("Attribute", "属性"),
  relation: t("Relation", "关系"),
  category: t("Category", "类别"),
};

/** A label, or a whole choice with all of its values. */
interface Row {
  labels: [Label, ...Label[]];
  isChoice?: boolean;
}

export function LabelTable() {
  const project = useProject();
  const counts = useDashboard().data?.labels;
  const [open, setOpen] = useState<Row & { kind: Kind }>();
  const rows = Object.keys(KIND_NAMES)
    .flatMap((kind) => grouped(allLabels(project).filter((label) => kindOf(label) === kind)))
    .flatMap((labels): Row[] => [
      ...(isChoiceValue(labels[0]) ? [{ labels, isChoice: true }] : []),
      ...labels.map((label): Row => ({ labels: [label] })),
    ]);
  const changes = ({ labels: [label], isChoice }: Row): Kind[] =>
    !isChoice && mergeTargets(project, label).length > 0
      ? ["rename", "merge", "delete"]
      : ["rename", "delete"];
  return (
    <Card
      title={t("Rename, merge or delete a label", "重命名、合并或删除标签")}
      lead={t(
        "You see a preview first, and can undo it afterwards.",
        "更改前可预览，更改后可撤销。",
      )}
    >
      {rows.length === 0 ? (
        <p className="muted">{t("Add labels in the settings.", "请在设置中添加标签。")}</p>
      ) : (
        <Table
          rows={rows}
          rowKey={({ labels, isChoice }) => `${labels[0].id} ${isChoice}`}
          columns={[
            {
              title: t("Label", "标签"),
              cell: ({ labels: [label], isChoice }) =>
                isChoice ? <b>{attributeName(label)}</b> : <LabelChip label={label} />,
            },
            rows.length > project.labels.length && {
              title: t("Kind", "种类"),
              cell: ({ labels: [label], isChoice }) =>
                isChoiceValue(label) && !isChoice
                  ? t("Value", "取值")
                  : KIND_NAMES[kindOf(label) as keyof typeof KIND_NAMES],
            },
            {
              title: t("In files", "文件中的名称"),
              cell: ({ labels: [{ name }], isChoice }) => (
                <code>{isChoice ? partOf(name, "attribute") : name}</code>
              ),
            },
            {
              title: t("Entities", "实体数"),
              numeric: true,
              cell: ({ labels: [label] }) =>
                kindOf(label) === "span" &&
                format.number(counts?.find((row) => row.label === label.id)?.entities),
            },
            {
              title: "",
              numeric: true,
              cell: (row) => (
                <span className="row">
                  {changes(row).map((kind) => (
                    <Button key={kind} small onClick={() => setOpen({ kind, ...row })}>
                      {VERBS[kind]}
                    </Button>
                  ))}
                </span>
              ),
            },
          ]}
        />
      )}
      {open && <LabelDialog {...open} onClose={() => setOpen(undefined)} />}
    </Card>
  );
}

function Relabelling() {
  const project = useProject();
  const params = { path: { project_id: project.id }, query: { kind: "relabel", limit: 1 } };
  const job = useQuery({
    queryKey: ["project", project.id, "relabelling"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/jobs", { params })),
    refetchInterval: 3000,
  }).data?.[0];
  return job && <JobProgress key={job.id} project={project} id={job.id} />;
}

export function PastChanges() {
  const project = useProject();
  const { data: changes = [] } = useQuery({
    queryKey: ["project", project.id, "label-changes"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/label-changes", inProject(project))),
    refetchInterval: ({ state }) => (state.data?.some((row) => row.unsettled) ? 1000 : false),
  });
  const undo = (change_id: number) =>
    ok(
      api.POST("/api/projects/{project_id}/label-changes/{change_id}/undo", {
        params: { path: { project_id: project.id, change_id } },
      }),
    ).then(() => refreshProject(project));
  const settling = changes.some((change) => change.unsettled);
  const { id } = project;
  // The counts on this page change again when the job ends.
  useEffect(() => (settling ? () => void refreshProject({ id }) : undefined), [settling, id]);
  if (changes.length === 0) return null;
  return (
    <Card title={t("Changes to labels", "标签更改记录")}>
      {settling && <Relabelling />}
      <Table
        rows={changes}
        rowKey={(change) => change.id}
        columns={[
          { title: t("Change", "更改"), cell: (change) => change.summary },
          { title: t("By", "操作人"), cell: (change) => change.created_by },
          { title: t("When", "时间"), cell: (change) => format.dateTime(change.created_at) },
          {
            title: "",
            numeric: true,
            cell: ({ id, kind, summary, undone_at }) =>
              undone_at ? (
                <Badge>{t("Undone", "已撤销")}</Badge>
              ) : (
                <ConfirmButton
                  small
                  question={t("Undo this change?", "撤销此更改？")}
                  detail={
                    <div className="stack tight">
                      <b>{summary}</b>
                      <p>{UNDO_EFFECTS[kind]}</p>
                      <p className="muted small">
                        {t(
                          "Changes can be undone in any order. The others stay as they are.",
                          "各项更改可按任意顺序撤销，其他更改保持不变。",
                        )}
                      </p>
                    </div>
                  }
                  action={() => undo(id)}
                >
                  {t("Undo", "撤销")}
                </ConfirmButton>
              ),
          },
        ]}
      />
    </Card>
  );
}
