import { useMutation, useQuery } from "@tanstack/react-query";
import { type ChangeEvent, useRef, useState } from "react";
import { Link, useLocation } from "wouter";
import { api, ok } from "../api/client";
import { useProject } from "../app/project";
import { Badge, Button, Card, ErrorNote, format, Loaded, Page, Pager, Table, t } from "../ui";
import "./exchange.css";
import { droppedFiles, isBusy, type PickedFile, STATES, sendFiles } from "./uploads";

const PAGE_SIZE = 20;

function DropZone() {
  const project = useProject();
  const [, navigate] = useLocation();
  const [over, setOver] = useState(false);
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  const send = useMutation({
    mutationFn: async (picked: PickedFile[] | Promise<PickedFile[]>) =>
      sendFiles(project, await picked),
    onSuccess: ({ id }) => navigate(`/projects/${project.id}/import/${id}`),
  });
  function choose({ target }: ChangeEvent<HTMLInputElement>) {
    const picked = Array.from(target.files ?? []);
    send.mutate(picked.map((file) => ({ file, path: file.webkitRelativePath || file.name })));
    target.value = "";
  }
  return (
    <>
      <section
        className={`drop-zone stack ${over ? "over" : ""}`}
        aria-label={t("Upload", "上传")}
        onDragOver={(event) => {
          event.preventDefault();
          setOver(true);
        }}
        onDragLeave={() => setOver(false)}
        onDrop={(event) => {
          event.preventDefault();
          setOver(false);
          if (!send.isPending) send.mutate(droppedFiles(event.dataTransfer));
        }}
      >
        <h2>
          {send.isPending
            ? t("Uploading…", "正在上传…")
            : t("Drop files, a folder or a zip here", "把文件、文件夹或 zip 拖到这里")}
        </h2>
        {send.isPending && <progress aria-label={t("Uploading", "正在上传")} />}
        <div className="row">
          <Button kind="primary" disabled={send.isPending} onClick={() => files.current?.click()}>
            {t("Choose files", "选择文件")}
          </Button>
          <Button disabled={send.isPending} onClick={() => folder.current?.click()}>
            {t("Choose a folder", "选择文件夹")}
          </Button>
        </div>
        <p className="muted small">
          {t(
            "Text, CSV, Excel and JSON; BIO, BMES and BIOES; files from YEDDA, brat, doccano, Label Studio, Prodigy, CMeEE, DiaKG and CCKS. The format and encoding are recognised for you.",
            "支持纯文本、CSV、Excel、JSON，BIO、BMES、BIOES，以及 YEDDA、brat、doccano、Label Studio、Prodigy、CMeEE、CCKS 的文件。格式和编码会自动识别。",
          )}
        </p>
        <input ref={files} name="files" type="file" multiple hidden onChange={choose} />
        <input ref={folder} type="file" hidden onChange={choose} {...{ webkitdirectory: "" }} />
      </section>
      <ErrorNote error={send.error} />
    </>
  );
}

export default function ImportPage() {
  const project = useProject();
  const [page, setPage] = useState(1);
  const uploads = useQuery({
    queryKey: ["project", project.id, "imports", "page", page],
    queryFn: () =>
      ok(
        api.GET("/api/projects/{project_id}/imports", {
          params: {
            path: { project_id: project.id },
            query: { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE + 1 },
          },
        }),
      ),
    refetchInterval: ({ state }) => (state.data?.some(isBusy) ? 1500 : false),
  });
  return (
    <Page
      title={t("Import", "导入")}
      lead={t(
        "You see a preview first. Nothing enters the project until you confirm, and an import can be undone.",
        "上传后先显示预览，确认之后才会进入项目；导入后也可以撤销。",
      )}
    >
      <DropZone />
      <Loaded query={uploads}>
        {(rows) =>
          rows.length > 0 && (
            <Card title={t("Earlier uploads", "以往的上传")}>
              <Table
                rows={rows.slice(0, PAGE_SIZE)}
                rowKey={(row) => row.id}
                columns={[
                  {
                    title: t("Files", "文件"),
                    cell: ({ id, title }) => (
                      <Link href={`/projects/${project.id}/import/${id}`}>{title}</Link>
                    ),
                  },
                  {
                    title: t("State", "状态"),
                    cell: ({ state }) => <Badge tone={STATES[state][1]}>{STATES[state][0]}</Badge>,
                  },
                  { title: t("By", "上传者"), cell: (row) => row.created_by || "—" },
                  { title: t("When", "时间"), cell: (row) => format.dateTime(row.created_at) },
                  {
                    title: t("New sentences", "新增句子"),
                    numeric: true,
                    cell: ({ state, summary }) =>
                      format.number(state === "imported" ? summary?.counts.sentences : null),
                  },
                ]}
              />
              <Pager page={page} onPage={setPage} more={rows.length > PAGE_SIZE} />
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
