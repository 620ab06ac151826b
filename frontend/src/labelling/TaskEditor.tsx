import { type ReactNode, useDeferredValue, useMemo, useRef, useState } from "react";
import { useProject } from "../app/project";
import type { KeyHelp } from "../editor/KeyHelpDialog";
import { type EditorHandle, SpanEditor } from "../editor/SpanEditor";
import { Button, Notice, t } from "../ui";
import { ContextPanel } from "./ContextPanel";
import { FlagDialog } from "./FlagDialog";
import type { LabellingStore } from "./labellingStore";
import { Flags, TaskStatusNotice } from "./Notices";
import { countSave } from "./Progress";
import { enterSaves, type ShownTask } from "./shownTask";
import { TermsPanel } from "./TermsPanel";

const PAGE_KEYS: KeyHelp[] = [
  ["Enter", t("Save what is shown, and go on", "保存所见内容，进入下一句")],
  ["PageUp Alt+↑", t("Go back to revise", "返回上一句修改")],
  ["PageDown Alt+↓", t("Skip", "跳过")],
  ["!", t("Flag with a comment", "附上说明，提交审核员")],
  ["?", t("This help", "显示本帮助")],
];

export const goesBack = ({ key, altKey }: KeyboardEvent) =>
  key === "PageUp" || (altKey && key === "ArrowUp");

interface Props {
  store: LabellingStore;
  shown: ShownTask;
  /** Errors and refusals. They go under the editor, so that their arrival cannot move the text. */
  problems: ReactNode;
}

/** The span editor for one task, with the page's keys and buttons and the panels under it. */
export function TaskEditor({ store, shown, problems }: Props) {
  const project = useProject();
  const { task, draft } = shown;
  const [flagging, setFlagging] = useState(false);
  // The sentence is painted first, and the panels under it a moment later.
  const deferred = useDeferredValue(shown);
  const editor = useRef<EditorHandle>(null);
  // A label that is added while the sentence is open was not on offer when it was read.
  const labelsVersion = useMemo(() => project.labels_version, [task.id, shown.corrects]);
  const save = () => store.save(labelsVersion) && countSave(project.id);
  const saved = shown.status === "saved";
  const answering = !saved && enterSaves(shown);

  function onKey(key: string, event: KeyboardEvent) {
    const { altKey, repeat } = event;
    if (goesBack(event)) void store.back();
    else if (key === "PageDown" || (altKey && key === "ArrowDown")) repeat || store.skip();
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
        seen={answering ? shown.seen : undefined}
        text={task.text}
        sentenceId={task.id}
        spansFixed={task.spans_fixed}
        labels={project.labels}
        draft={draft}
        onChange={(next) => store.edit(next)}
        onSubmit={save}
        onKey={onKey}
        pageKeys={PAGE_KEYS}
        warnPunctuation={project.warn_punctuation}
      >
        <Button kind="quiet" title="Alt+↑" data-repeats onClick={() => store.back()}>
          {t("Go back", "上一句")}
        </Button>
        <Button kind="quiet" title="Alt+↓" onClick={() => store.skip()}>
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
      <TaskStatusNotice store={store} shown={shown} />
      {problems}
      <Flags flags={task.flags} />
      <div className="labelling-below">
        <ContextPanel task={deferred.task} />
        {project.labels.length > 0 && <TermsPanel task={deferred.task} draft={deferred.draft} />}
      </div>
      {flagging && <FlagDialog store={store} onClose={() => setFlagging(false)} />}
    </>
  );
}
