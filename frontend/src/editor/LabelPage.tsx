import { type ReactNode, useDeferredValue, useEffect, useMemo, useRef, useState } from "react";
import { useSearchParams } from "wouter";
import { can, refreshProject, useProject } from "../app/project";
import {
  Button,
  ConfirmButton,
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
import { EmptyQueue } from "./desk/EmptyQueue";
import { FlagDialog } from "./desk/FlagDialog";
import { Guide } from "./desk/Guide";
import { Flags, SheetNotice, UnsavedNotice } from "./desk/Notices";
import { SaveStatus, useOutbox } from "./desk/OutboxProvider";
import { countSave, Progress, recount } from "./desk/Progress";
import { Refusals } from "./desk/Refusals";
import { enterSaves, isChanged, type Sheet } from "./desk/sheet";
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

const goesBack = ({ key, altKey }: KeyboardEvent) =>
  key === "PageUp" || (altKey && key === "ArrowUp");

/** `trouble` stands under the editor: it comes at any moment, and must not move the text. */
function Workbench({ desk, sheet, trouble }: { desk: Desk; sheet: Sheet; trouble: ReactNode }) {
  const project = useProject();
  const { task, draft } = sheet;
  const [flagging, setFlagging] = useState(false);
  // The sentence is painted first, and the panels under it a moment later.
  const settled = useDeferredValue(sheet);
  const editor = useRef<EditorHandle>(null);
  // A label that is added while the sentence is open was not on offer when it was read.
  const labelsVersion = useMemo(() => project.labels_version, [task.id]);
  const save = () => desk.save(labelsVersion) && countSave(project.id);
  const saved = sheet.status === "saved";
  const answering = !saved && enterSaves(sheet);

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
      {task.note && (
        <Notice tone="warn">
          {t("Note for you: ", "给您的留言：")}
          {task.note}
        </Notice>
      )}
      <SpanEditor
        ref={editor}
        seen={answering ? sheet.seen : undefined}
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
        <span className="grow" />
        {task.save_id && (
          <span className="muted small">{t("You saved this before", "您保存过这句话")}</span>
        )}
        <Button kind="primary" onClick={() => editor.current?.submit()}>
          {saved || answering ? t("Save and next", "保存并继续") : t("Next", "下一句")}{" "}
          <kbd>Enter</kbd>
        </Button>
      </SpanEditor>
      <SheetNotice desk={desk} sheet={sheet} />
      {trouble}
      <Flags flags={task.flags} />
      <div className="desk-below">
        <Context task={settled.task} />
        <Terms task={settled.task} draft={settled.draft} />
      </div>
      {flagging && <FlagDialog desk={desk} onClose={() => setFlagging(false)} />}
    </>
  );
}

/** In the editor's place while there is no sentence: the queue is empty, slow or out of reach. */
function Waiting({ desk }: { desk: Desk }) {
  const { empty, fetchError } = useStore(desk);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) =>
      goesBack(event) && !document.querySelector("dialog[open]") && desk.back();
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [desk]);
  if (!fetchError) return empty ? <EmptyQueue desk={desk} reason={empty} /> : <Loading />;
  return (
    <>
      <ErrorNote error={fetchError} retry={() => desk.refill()} />
      <div>
        <Button onClick={() => desk.back()}>{t("Go back", "上一句")}</Button>
      </div>
    </>
  );
}

/** Starts the desk at the address's `?sentence=`, which stays only while that sentence is `shown`. */
function useStart(desk: Desk, shown: number | undefined) {
  const [search, setSearch] = useSearchParams();
  const asked = Number(search.get("sentence"));
  const [started, setStarted] = useState(false);
  useEffect(() => {
    const running = new AbortController();
    void desk.start(running.signal, asked).then(() => setStarted(true));
    return () => running.abort();
  }, [desk]);
  useEffect(() => {
    if (started && asked && asked !== shown) setSearch({}, { replace: true });
  }, [started, asked, shown]);
}

function Labelling() {
  const { id, labels_version, guidelines_version } = useProject();
  const outbox = useOutbox();
  const desk = useMemo(() => new Desk(id, outbox), [id, outbox]);
  const { trail, at, empty, versions, error, fetchError } = useStore(desk);
  const { unsaved } = useStore(desk.drafts);
  const sheet = trail[at];
  useTitle(TITLE);
  useStart(desk, sheet?.task.id);
  const outdated = (versions ?? 0) > labels_version + guidelines_version;
  useEffect(() => {
    if (outdated) void refreshProject({ id });
  }, [id, outdated]);
  // The count is worth a request when the queue runs out or fills up.
  useEffect(() => void recount(id), [id, empty]);

  const left = unsaved.filter((sentence) => sentence !== sheet?.task.id);
  const trouble = (
    <>
      <ErrorNote error={error} />
      <Refusals outbox={outbox} />
      {/* While the first sentence is on its way, the changes may well be to that one. */}
      <UnsavedNotice count={sheet || empty || fetchError ? left.length : 0}>
        <Button small onClick={() => desk.open(left[0] as number)}>
          {t("Show", "查看")}
        </Button>
        <ConfirmButton
          small
          question={t("Discard these changes?", "放弃这些修改？")}
          detail={t("What you saved before stays as it is.", "先前保存的内容保持不变。")}
          action={async () => desk.discardChanges(left)}
        >
          {t("Discard changes", "放弃修改")}
        </ConfirmButton>
      </UnsavedNotice>
    </>
  );
  return (
    <div className="desk">
      <div className="stack" data-sentence={sheet?.task.id}>
        <header className="desk-head row">
          <h1>{TITLE}</h1>
          <Progress />
          <span role="status">
            <SaveStatus
              edited={sheet && isChanged(sheet) && enterSaves(sheet)}
              unsaved={unsaved.length}
            />
          </span>
        </header>
        {sheet ? <Workbench desk={desk} sheet={sheet} trouble={trouble} /> : trouble}
        {!sheet && <Waiting desk={desk} />}
      </div>
      <Guide />
    </div>
  );
}

export default function LabelPage() {
  const project = useProject();
  if (project.labels.length > 0) return <Labelling />;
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
