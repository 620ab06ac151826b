import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation, useParams } from "wouter";
import { api, ok, queryClient } from "../api/client";
import { refreshProject, useProject } from "../app/project";
import {
  Badge,
  Button,
  Card,
  ConfirmButton,
  ErrorNote,
  format,
  JobProgress,
  LinkButton,
  Loaded,
  Notice,
  Page,
  t,
} from "../ui";
import { FileNotes } from "./FileNotes";
import { ImportChoices } from "./ImportChoices";
import { ImportedLayers } from "./ImportedLayers";
import { LabelMapping } from "./LabelMapping";
import { UndoPreview } from "./UndoPreview";
import { Counts, Files, Keys, Samples } from "./UploadSummary";
import { type Choices, isBusy, STATES, type Upload } from "./uploads";

const UPLOAD_PATH = "/api/projects/{project_id}/imports/{upload_id}";

function Details({ upload }: { upload: Upload }) {
  const project = useProject();
  const [, navigate] = useLocation();
  const [choices, setChoices] = useState<Choices>(upload.choices);
  const at = { params: { path: { project_id: project.id, upload_id: upload.id } } };
  const show = (fresh: Upload) =>
    queryClient.setQueryData(["project", project.id, "imports", upload.id], fresh);
  const start = useMutation({
    scope: { id: "import" },
    mutationFn: ({ step, body }: { step: "preview" | "confirm"; body: Choices }) =>
      ok(api.POST(`${UPLOAD_PATH}/${step}`, { ...at, body })),
    onSuccess: show,
  });
  function change(changes: Choices) {
    const body = { ...choices, ...changes };
    setChoices(body);
    start.mutate({ step: "preview", body });
  }
  async function discard() {
    await ok(api.DELETE(UPLOAD_PATH, at));
    if (isOpen) navigate(`/projects/${project.id}/import`);
    else await refreshProject(project);
  }

  const { state, summary, job } = upload;
  const isOpen = ["checking", "checked", "stopped"].includes(state);
  const editing = isOpen && upload.files_kept > 0 ? { choices, change } : undefined;
  const address = `/api/projects/${project.id}/imports/${upload.id}`;
  const kept = (job?.result as { kept_documents?: number } | null)?.kept_documents;
  const samples = summary?.samples[0] && <Samples samples={summary.samples} />;
  const discardButton = (upload.files_kept > 0 || isOpen) && (
    <ConfirmButton
      kind={isOpen ? undefined : "quiet"}
      question={t("Delete the uploaded files?", "删除上传的文件？")}
      detail={!isOpen && t("What was imported from them stays.", "已导入的内容不受影响。")}
      action={discard}
    >
      {isOpen ? t("Discard", "丢弃") : t("Delete the files", "删除原文件")}
    </ConfirmButton>
  );
  return (
    <Page
      title={upload.title}
      lead={
        <>
          <Badge tone={STATES[state][1]}>{STATES[state][0]}</Badge>{" "}
          {isOpen
            ? t("This is a preview. Nothing is in the project yet.", "这是预览，项目尚未改变。")
            : `${upload.created_by ?? ""} ${format.dateTime(upload.created_at)}`}
        </>
      }
      actions={
        <>
          {isOpen && discardButton}
          {editing && (
            <Button
              kind="primary"
              disabled={state === "stopped" || !summary?.is_whole}
              busy={start.isPending && start.variables.step === "confirm"}
              onClick={() => start.mutate({ step: "confirm", body: choices })}
            >
              {t("Import", "确认导入")}
            </Button>
          )}
          {state === "imported" && (
            <>
              <ConfirmButton
                kind="danger"
                question={t("Undo this import?", "撤销此次导入？")}
                detail={<UndoPreview upload={upload.id} />}
                action={async () => show(await ok(api.POST(`${UPLOAD_PATH}/undo`, at)))}
              >
                {t("Undo", "撤销")}
              </ConfirmButton>
              <LinkButton href={`/projects/${project.id}/import`}>
                {t("Import more", "继续导入")}
              </LinkButton>
              <LinkButton kind="primary" href={`/projects/${project.id}/label`}>
                {t("Start labelling", "开始标注")}
              </LinkButton>
            </>
          )}
        </>
      }
    >
      <ErrorNote error={start.error} />
      {job && (job.state !== "done" || isBusy(upload)) && (
        <div className={state === "checking" && summary ? "if-slow" : undefined}>
          <Card>
            <JobProgress
              key={job.id}
              project={project}
              id={job.id}
              onState={() => refreshProject(project)}
            />
          </Card>
        </div>
      )}
      {state === "undone" && Boolean(kept) && (
        <Notice>
          {t(
            `Documents that stay for another import, or for people's work on them: ${kept}.`,
            `有 ${kept} 篇文档也属于其他导入或已有人处理过，因此保留。`,
          )}
        </Notice>
      )}
      {summary && (
        <div className={editing && "with-side"}>
          <div className={`stack ${state === "checking" ? "outdated" : ""}`}>
            {summary.is_whole && <Counts counts={summary.counts} />}
            <ImportedLayers summary={summary} editing={editing} />
            {/* With layers, the samples that show them belong on the first screen. */}
            {summary.layers?.[0] && samples}
            {summary.files.length > 0 && <Files summary={summary} editing={editing} />}
            {!summary.layers?.[0] && samples}
            {summary.notes.length > 0 && (
              <Card
                title={t("Repaired or left out", "已修正或略去的内容")}
                actions={
                  summary.is_whole && (
                    <LinkButton small href={`${address}/report`}>
                      {t("Download the full list", "下载完整清单")}
                    </LinkButton>
                  )
                }
              >
                <FileNotes notes={summary.notes} />
              </Card>
            )}
            <LabelMapping summary={summary} editing={editing} />
            {summary.label_keys?.[0] && <Keys rows={summary.label_keys} />}
          </div>
          {editing && <ImportChoices summary={summary} {...editing} />}
        </div>
      )}
      {!isOpen && !isBusy(upload) && upload.files_kept > 0 && (
        <div className="row">
          <LinkButton kind="quiet" href={`${address}/files`}>
            {t("Download the uploaded files", "下载原文件")}
          </LinkButton>
          {discardButton}
        </div>
      )}
    </Page>
  );
}

export default function UploadPage() {
  const project = useProject();
  const id = Number(useParams().upload);
  const upload = useQuery({
    queryKey: ["project", project.id, "imports", id],
    queryFn: () =>
      ok(api.GET(UPLOAD_PATH, { params: { path: { project_id: project.id, upload_id: id } } })),
  });
  return <Loaded query={upload}>{(data) => <Details key={id} upload={data} />}</Loaded>;
}
