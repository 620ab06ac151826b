import { useEffect, useLayoutEffect, useMemo, useState } from "react";
import { useSearchParams } from "wouter";
import { can, refreshProject, useProject } from "../app/project";
import { Rules } from "../editor/rules";
import { useOutbox } from "../outbox/OutboxProvider";
import { RefusedWork } from "../outbox/RefusedWork";
import { SaveStatus } from "../outbox/SaveStatus";
import { useStore } from "../state/store";
import {
  Button,
  ConfirmButton,
  Empty,
  ErrorNote,
  LinkButton,
  Loading,
  Page,
  t,
  useTitle,
} from "../ui";
import { EmptyQueue } from "./EmptyQueue";
import { GuidelinesPanel } from "./GuidelinesPanel";
import { LabellingStore } from "./labellingStore";
import { UnsavedNotice } from "./Notices";
import { Progress, recount } from "./Progress";
import { enterSaves, isChanged } from "./shownTask";
import { goesBack, TaskEditor } from "./TaskEditor";
import { currentTask } from "./taskHistory";
import "./labelling.css";

const TITLE = t("Label", "标注");

/** In the editor's place while there is no sentence: the queue is empty, slow or out of reach. */
function NoTask({ store }: { store: LabellingStore }) {
  const { empty, fetchError } = useStore(store);
  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent) =>
      goesBack(event) && !document.querySelector("dialog[open]") && store.back();
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [store]);
  if (!fetchError) return empty ? <EmptyQueue store={store} reason={empty} /> : <Loading />;
  return (
    <>
      <ErrorNote error={fetchError} retry={() => store.buffer.refill()} />
      <div>
        <Button onClick={() => store.back()}>{t("Go back", "上一句")}</Button>
      </div>
    </>
  );
}

/** Starts the store at the URL's `?sentence=`, and clears that once another sentence is shown. */
function useStart(store: LabellingStore, shownId: number | undefined) {
  const [search, setSearch] = useSearchParams();
  const requested = Number(search.get("sentence"));
  const [started, setStarted] = useState(false);
  useEffect(() => {
    const running = new AbortController();
    void store.start(running.signal, requested).then(() => setStarted(true));
    return () => running.abort();
  }, [store]);
  useEffect(() => {
    if (started && requested && requested !== shownId) setSearch({}, { replace: true });
  }, [started, requested, shownId]);
}

function Labelling() {
  const project = useProject();
  const { id } = project;
  const outbox = useOutbox();
  const store = useMemo(() => new LabellingStore(project, outbox), [id, outbox]);
  useLayoutEffect(() => {
    store.rules = new Rules(project);
  }, [store, project]);
  const state = useStore(store);
  const { empty, error, fetchError } = state;
  const { unsaved } = useStore(store.drafts);
  const shown = currentTask(state);
  useTitle(TITLE);
  useStart(store, shown?.task.id);
  const outdated =
    state.labelsVersion > project.labels_version ||
    state.guidelinesVersion > project.guidelines_version;
  useEffect(() => {
    if (outdated) void refreshProject({ id });
  }, [id, outdated]);
  // The progress is fetched again when the queue runs out or fills up.
  useEffect(() => void recount(id), [id, empty]);

  const leftUnsaved = unsaved.filter((sentence) => sentence !== shown?.task.id);
  const problems = (
    <>
      <ErrorNote error={error} />
      <RefusedWork outbox={outbox} />
      {/* While the first sentence is on its way, the changes may well be to that one. */}
      <UnsavedNotice count={shown || empty || fetchError ? leftUnsaved.length : 0}>
        <Button small onClick={() => store.open(leftUnsaved[0] as number)}>
          {t("Show", "查看")}
        </Button>
        <ConfirmButton
          small
          question={t("Discard these changes?", "放弃这些修改？")}
          detail={t("What you saved before stays as it is.", "先前保存的内容保持不变。")}
          action={async () => store.discardChanges(leftUnsaved)}
        >
          {t("Discard changes", "放弃修改")}
        </ConfirmButton>
      </UnsavedNotice>
    </>
  );
  return (
    <div className={project.layers.includes("relations") ? "labelling wide" : "labelling"}>
      <div className="stack" data-sentence={shown?.task.id}>
        <header className="labelling-head row">
          <h1>{TITLE}</h1>
          <Progress />
          <span role="status">
            <SaveStatus
              edited={shown && isChanged(shown) && enterSaves(shown)}
              unsaved={unsaved.length}
            />
          </span>
        </header>
        {shown ? <TaskEditor store={store} shown={shown} problems={problems} /> : problems}
        {!shown && <NoTask store={store} />}
      </div>
      <GuidelinesPanel />
    </div>
  );
}

export default function LabelPage() {
  const project = useProject();
  if (project.labels.length > 0 || project.layers.includes("categories")) return <Labelling />;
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
