import { type ReactNode, useDeferredValue, useEffect, useMemo, useRef, useState } from "react";
import { useSearchParams } from "wouter";
import { can, refreshProject, useProject } from "../app/project";
import {
  Badge,
  Button,
  Empty,
  ErrorNote,
  LinkButton,
  Loading,
  Notice,
  Page,
  t,
  useTitle,
} from "../ui";
import { Context } from "./desk/Context";
import { Desk } from "./desk/desk";
import { EmptyQueue, goesBack } from "./desk/EmptyQueue";
import { FlagDialog } from "./desk/FlagDialog";
import { Guide } from "./desk/Guide";
import { SaveStatus, useOutbox } from "./desk/OutboxProvider";
import { countSave, Progress, recount } from "./desk/Progress";
import { Refusals } from "./desk/Refusals";
import { isChanged, type Sheet } from "./desk/sheet";
import { useStore } from "./desk/store";
import { Terms } from "./desk/Terms";
import type { KeyHelp } from "./Help";
import { type EditorHandle, SpanEditor } from "./SpanEditor";
import "./desk/desk.css";

const TITLE = t("Label", "标注");

const PAGE_KEYS: KeyHelp[] = [
  ["Enter", t("Save what is shown, and go on", "保存所见内容，进入下一句")],
  ["PageUp Alt+↑", t("Go back to revise", "返回上一句修改")],
  ["PageDown Alt+↓", t("Skip", "跳过")],
  ["!", t("Flag with a comment", "附上说明，提交审核员")],
  ["?", t("This help", "显示本帮助")],
];

/** `trouble` stands under the editor: it comes at any moment, and must not move the text. */
function Workbench({ desk, sheet, trouble }: { desk: Desk; sheet: Sheet; trouble: ReactNode }) {
  const project = useProject();
  const { task, draft } = sheet;
  const [flagging, setFlagging] = useState(false);
  const [flagged, setFlagged] = useState<number>();
  // The sentence is painted first, and the panels under it a moment later.
  const settled = useDeferredValue(sheet);
  const editor = useRef<EditorHandle>(null);
  const save = () => desk.save(project.labels_version) && countSave(project.id);

  function onKey(key: string, event: KeyboardEvent) {
    const { altKey, repeat } = event;
    if (goesBack(event)) void desk.back();
    else if (key === "PageDown" || (altKey && key === "ArrowDown")) repeat || desk.skip();
    else if (key === "!") setFlagging(true);
    else return false;
    return true;
  }

  return (
    <>
      <SpanEditor
        ref={editor}
        seen={sheet.done ? undefined : sheet.seen}
        text={task.text}
        labels={project.labels}
        draft={draft}
        onChange={(next) => desk.edit(next)}
        onSubmit={save}
        onKey={onKey}
        pageKeys={PAGE_KEYS}
        warnPunctuation={project.warn_punctuation}
      >
        <Button kind="quiet" title="Alt+↑" data-repeats onClick={() => desk.back()}>
          {t("Go back", "上一句")}
        </Button>
        <Button kind="quiet" title="Alt+↓" onClick={() => desk.skip()}>
          {t("Skip", "跳过")}
        </Button>
        <Button kind="quiet" title="!" onClick={() => setFlagging(true)}>
          {t("Flag", "标记存疑")}
        </Button>
        {flagged === task.id && <Badge>{t("Flagged", "已提交审核员")}</Badge>}
        <span className="grow" />
        {task.spans && (
          <span className="muted small">{t("You saved this before", "您保存过这句话")}</span>
        )}
        <Button kind="primary" onClick={() => editor.current?.submit()}>
          {t("Save and next", "保存并继续")} <kbd>Enter</kbd>
        </Button>
      </SpanEditor>
      {trouble}
      {task.note && (
        <Notice tone="warn">
          {t("Note for you: ", "给您的留言：")}
          {task.note}
        </Notice>
      )}
      <div className="desk-below">
        <Context task={settled.task} />
        <Terms task={settled.task} draft={settled.draft} />
      </div>
      {flagging && (
        <FlagDialog
          desk={desk}
          onClose={(sent) => {
            setFlagging(false);
            if (sent) setFlagged(task.id);
          }}
        />
      )}
    </>
  );
}

function Labelling({ first }: { first: number }) {
  const { id, labels_version, guidelines_version } = useProject();
  const outbox = useOutbox();
  const desk = useMemo(() => new Desk(id, outbox), [id, outbox]);
  const { trail, at, empty, versions, error, fetchError } = useStore(desk);
  const sheet = trail[at];
  useTitle(TITLE);
  useEffect(() => desk.start(first), [desk, first]);
  const outdated = (versions ?? 0) > labels_version + guidelines_version;
  useEffect(() => {
    if (outdated) void refreshProject({ id });
  }, [id, outdated]);
  // The count is worth a request when the queue runs out or fills up.
  useEffect(() => void recount(id), [id, empty]);

  const trouble = (
    <>
      <ErrorNote error={error} />
      <Refusals desk={desk} />
    </>
  );
  const waiting = empty ? <EmptyQueue desk={desk} reason={empty} /> : <Loading />;
  return (
    <div className="desk">
      <div className="stack" data-sentence={sheet?.task.id}>
        <header className="desk-head row">
          <h1>{TITLE}</h1>
          <Progress />
          <span role="status">
            <SaveStatus edited={sheet && isChanged(sheet)} />
          </span>
        </header>
        {sheet ? <Workbench desk={desk} sheet={sheet} trouble={trouble} /> : trouble}
        {!sheet &&
          (fetchError ? <ErrorNote error={fetchError} retry={() => desk.refill()} /> : waiting)}
      </div>
      <Guide />
    </div>
  );
}

export default function LabelPage() {
  const project = useProject();
  const first = Number(useSearchParams()[0].get("sentence"));
  if (project.labels.length > 0) return <Labelling key={first} first={first} />;
  const add = can(project, "manager") && (
    <LinkButton kind="primary" href={`/projects/${project.id}/settings`}>
      {t("Add labels", "添加标签")}
    </LinkButton>
  );
  return (
    <Page title={TITLE}>
      <Empty title={t("This project has no labels yet", "此项目还没有标签")} action={add}>
        {t("Labelling can begin once a manager adds them.", "负责人添加标签后即可开始标注。")}
      </Empty>
    </Page>
  );
}
