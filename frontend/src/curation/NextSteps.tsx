import { can, useProject } from "../app/project";
import { LISTS } from "../review/wording";
import { Empty, format, LinkButton, Notice, t } from "../ui";
import type { Dashboard } from "./useDashboard";
import { useLackingParts, usePass } from "./usePass";

export function NoText() {
  const project = useProject();
  const base = `/projects/${project.id}`;
  const title = t("No text yet", "还没有文本");
  if (!can(project, "manager")) {
    return (
      <Empty title={title}>
        {t("Ask the project's manager to import some.", "请联系项目负责人导入文本。")}
      </Empty>
    );
  }
  return (
    <Empty
      title={title}
      action={
        <>
          <LinkButton kind="primary" href={`${base}/import`}>
            {t("Import text", "导入文本")}
          </LinkButton>
          <LinkButton href={`${base}/settings?tab=labels`}>
            {t("Check the labels", "查看标签")}
          </LinkButton>
          <LinkButton href={`${base}/settings?tab=members`}>
            {t("Invite people", "邀请成员")}
          </LinkButton>
        </>
      }
    >
      {t(
        "Start by importing a spreadsheet of questions and answers, plain text, or files that are already labelled.",
        "请先导入问答表格、纯文本或已标注的文件。",
      )}
    </Empty>
  );
}

function Step({ href, action, children }: { href: string; action: string; children: string }) {
  return (
    <Notice>
      <div className="row">
        <span className="grow">{children}</span>
        <LinkButton small href={href}>
          {action}
        </LinkButton>
      </div>
    </Notice>
  );
}

function ReviewStep({ waiting }: { waiting: Dashboard["waiting"] }) {
  const project = useProject();
  const lists = Object.entries(LISTS).filter(([id]) => waiting[id]);
  if (!lists[0]) return null;
  const counts = lists.map(([id, name]) => name + t(": ", "：") + format.number(waiting[id]));
  return (
    <Step href={`/projects/${project.id}/review?tab=${lists[0][0]}`} action={t("Review", "去审核")}>
      {counts.join(" · ")}
    </Step>
  );
}

function PassStep() {
  const project = useProject();
  const parts = useLackingParts(usePass().data?.lacking ?? []);
  if (parts.length === 0) return null;
  const names = parts.map(({ title }) => title);
  return (
    <Step href={`/projects/${project.id}/maintenance`} action={t("Start a pass", "安排补标")}>
      {t(
        `Some accepted sentences still lack what was added later: ${names.join(", ")}.`,
        `部分已采纳的句子还缺少后来添加的内容：${names.join("、")}。`,
      )}
    </Step>
  );
}

export function NextSteps({ figures }: { figures: Dashboard }) {
  const { states, labels, layers = {}, days, waiting } = figures;
  const project = useProject();
  const base = `/projects/${project.id}`;
  const manages = can(project, "manager");
  // Only these projects can have work for a pass, which costs a scan to count.
  const mayLack = project.layers.length > 0 || labels.some((row) => row.unknown_in > 0);
  const canLabel = labels.length > 0 || Boolean(layers.categories);
  return (
    <>
      {manages && !canLabel && (
        <Step href={`${base}/settings?tab=labels`} action={t("Add labels", "添加标签")}>
          {t("There are no labels to mark the text with.", "还没有可用于标注的标签。")}
        </Step>
      )}
      {canLabel && states.open > 0 && days.every((day) => day.answers === 0) && (
        <Step href={`${base}/label`} action={t("Start labelling", "开始标注")}>
          {t("Sentences are waiting to be labelled.", "有句子等待标注。")}
        </Step>
      )}
      <ReviewStep waiting={waiting} />
      {manages && mayLack && <PassStep />}
    </>
  );
}
