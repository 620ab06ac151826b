import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, ok, queryClient, type Schemas } from "../api/client";
import { useProject } from "../app/project";
import { Button, Dialog, ErrorNote, JobProgress, Notice, t } from "../ui";

export function PurgeButton({ document }: { document: Schemas["HistoryDocument"] }) {
  const project = useProject();
  const [, navigate] = useLocation();
  const [open, setOpen] = useState(false);
  const [done, setDone] = useState(false);
  const purge = useMutation({
    mutationFn: () =>
      ok(
        api.POST("/api/projects/{project_id}/documents/{document_id}/purge", {
          params: { path: { project_id: project.id, document_id: document.id } },
        }),
      ),
  });
  const close = () => {
    setOpen(false);
    if (!purge.data) return;
    navigate(`/projects/${project.id}/corpus`, { replace: true });
    // This tab's own copies of the text go too.
    queryClient.removeQueries({ queryKey: ["project", project.id], type: "inactive" });
  };
  return (
    <>
      <Button kind="danger" small onClick={() => setOpen(true)}>
        {t("Purge…", "彻底清除…")}
      </Button>
      {open && (
        <Dialog title={t("Purge this document?", "彻底清除此文档？")} onClose={close}>
          <p>
            {t(
              `This removes the whole document (sentences: ${document.sentences}) and its duplicates, everyone's work on them, and the uploads, releases and models that hold its words. It cannot be undone.`,
              `将删除整个文档（${document.sentences} 句）及其重复文档、所有人在其上的工作，以及含有其文字的上传文件、发布版本和模型。此操作无法撤销。`,
            )}
          </p>
          <Notice tone="warn">
            {t(
              "Files that were downloaded earlier, and backups, still hold it. Delete those yourself.",
              "此前已下载的文件和备份中仍有此文档，请自行删除。",
            )}
          </Notice>
          <ErrorNote error={purge.error} />
          {purge.data && (
            <JobProgress
              project={project}
              id={purge.data.id}
              onState={({ state }) => setDone(state === "done")}
            />
          )}
          <div className="row">
            {done && (
              <Button kind="primary" onClick={close}>
                {t("Back to the corpus", "返回语料")}
              </Button>
            )}
            {!purge.data && (
              <>
                <Button onClick={close}>{t("Cancel", "取消")}</Button>
                <Button kind="primary" busy={purge.isPending} onClick={() => purge.mutate()}>
                  {t("Purge for good", "彻底清除")}
                </Button>
              </>
            )}
          </div>
        </Dialog>
      )}
    </>
  );
}
