import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import { inProject, refreshProject, useProject } from "../app/project";
import { Button, Form, format, isUnfinished, JobProgress, Notice, TextField, t } from "../ui";

function withSynonymColumnsSplit(form: HTMLFormElement) {
  const body = new FormData(form);
  const columns = String(body.get("synonym_columns")).split(/[,，、;；]/);
  body.delete("synonym_columns");
  for (const column of columns) if (column.trim()) body.append("synonym_columns", column);
  return body;
}

/** The columns that were chosen for one file say nothing of the next. */
function forgetColumns(form: HTMLFormElement | null) {
  for (const input of form?.querySelectorAll<HTMLInputElement>("details input") ?? [])
    input.value = "";
}

export function TerminologyUpload({ status }: { status: Schemas["TerminologyStatus"] }) {
  const project = useProject();
  const { job, terminology } = status;
  const [showsColumns, setShowsColumns] = useState(false);
  const upload = useMutation({
    mutationFn: (form: HTMLFormElement) =>
      ok(
        api.POST("/api/projects/{project_id}/terminology", {
          ...inProject(project),
          body: withSynonymColumnsSplit(form) as never,
        }),
      ),
    onSettled: () => refreshProject(project),
  });
  const isRunning = Boolean(job && isUnfinished(job));
  const hasJustFailed = job?.state === "failed" && job.id === upload.data?.id;
  useEffect(() => {
    if (hasJustFailed) setShowsColumns(true);
  }, [hasJustFailed]);
  const recognised = t("recognised", "自动识别");
  return (
    <>
      <Form error={upload.error} onSubmit={(_, form) => upload.mutate(form)}>
        <TextField
          type="file"
          name="file"
          required
          onChange={({ target }) =>
            upload.isSuccess && !hasJustFailed && forgetColumns(target.form)
          }
          accept=".csv,.tsv,.txt,.xlsx,.xls,.ods,.zip"
          label={
            terminology
              ? t("Replace it with another file", "用其他文件替换")
              : t("File of the terminology", "术语集文件")
          }
          hint={t(
            "CSV, TSV or Excel as published: a code, a name and any synonyms on each row, up to 500,000 rows. No annotation changes.",
            "CSV、TSV 或 Excel，按发布时的原样上传即可：每行有编码、名称，可有同义词，最多 50 万行。不会改动任何标注。",
          )}
        />
        <details
          open={showsColumns}
          onToggle={({ currentTarget }) => setShowsColumns(currentTarget.open)}
        >
          <summary>{t("Choose the columns or a sheet", "指定列或工作表")}</summary>
          <p className="muted small">
            {t(
              "Give a column's header or its letter, such as B. Put commas between several columns of synonyms.",
              "填写表头或列的字母（如 B）。同义词有多列时用逗号分隔。",
            )}
          </p>
          <div className="terminology-columns">
            <TextField
              name="code_column"
              label={t("Code column", "编码列")}
              placeholder={recognised}
            />
            <TextField
              name="name_column"
              label={t("Name column", "名称列")}
              placeholder={recognised}
            />
            <TextField
              name="synonym_columns"
              label={t("Synonym columns", "同义词列")}
              placeholder={recognised}
            />
            <TextField name="sheet" label={t("Sheet", "工作表")} placeholder={t("all", "全部")} />
          </div>
        </details>
        <div className="row">
          <Button type="submit" kind="primary" busy={upload.isPending || isRunning}>
            {terminology ? t("Replace", "替换") : t("Upload", "上传")}
          </Button>
        </div>
      </Form>
      {job?.state === "failed" && (
        <Notice tone="bad">
          {t(
            `The upload of ${format.dateTime(job.created_at)} changed nothing. ${job.error}`,
            `${format.dateTime(job.created_at)} 的上传未生效。${job.error}`,
          )}
        </Notice>
      )}
      {job && !["done", "failed"].includes(job.state) && (
        <JobProgress
          key={job.id}
          project={project}
          id={job.id}
          onState={({ state }) => state !== job.state && refreshProject(project)}
        />
      )}
    </>
  );
}
