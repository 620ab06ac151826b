import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { api, ok, queryClient, type Schemas } from "../api/client";
import { useProject } from "../app/project";
import { Button, Dialog, ErrorNote, JobProgress, Notice, t } from "../ui";

export function CopiesRemainWarning() {
  return (
    <Notice tone="warn">
      {t(
        "This cannot be undone. Backups, and files that were downloaded earlier, still hold the words: delete those yourself.",
        "此操作无法撤销。备份和此前已下载的文件中仍有这些文字，请自行删除。",
      )}
    </Notice>
  );
}

export function FindEverywhereLink() {
  const { id } = useProject();
  return (
    <Link href={`/projects/${id}/maintenance?tab=purge`}>
      {t("Find a string everywhere", "在整个项目中查找")}
    </Link>
  );
}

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
    // This tab's query cache may hold the purged text too.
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
              `This removes the whole document (sentences: ${document.sentences}) and its copies, everyone's work on them, and the uploads, releases and models that hold it.`,
              `将删除整个文档（${document.sentences} 句）及其副本、所有人在其上的工作，以及含有此文档的上传文件、发布版本和模型。`,
            )}
          </p>
          <p>
            {t(
              "A name may also be in other documents or in comments. ",
              "姓名也可能出现在其他文档或评论中。",
            )}
            <FindEverywhereLink />
          </p>
          <CopiesRemainWarning />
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
