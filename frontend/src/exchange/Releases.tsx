import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { inProject, refreshProject, useProject } from "../app/project";
import {
  Badge,
  Button,
  Card,
  ConfirmButton,
  Dialog,
  Form,
  format,
  JobProgress,
  LinkButton,
  Loaded,
  Table,
  TextField,
  t,
} from "../ui";
import { type Query, WRITERS } from "./ExportChoices";

const WHAT_A_RELEASE_IS = t(
  "A release never changes. Its zip holds the corpus, a data card and checksums.",
  "发布版本不会再改变。其 zip 中包含语料、数据说明和校验和。",
);

export function NewRelease({ query, disabled }: { query: Query; disabled: boolean }) {
  const project = useProject();
  const [open, setOpen] = useState(false);
  const make = useMutation({
    mutationFn: (name: string) =>
      ok(
        api.POST("/api/projects/{project_id}/releases", {
          ...inProject(project),
          body: { ...query, name },
        }),
      ),
  });
  function close() {
    setOpen(false);
    make.reset();
  }
  async function finish() {
    await refreshProject(project);
    close();
    document.getElementById("releases")?.scrollIntoView();
  }
  return (
    <>
      <Button disabled={disabled} onClick={() => setOpen(true)}>
        {t("Make a release…", "发布版本…")}
      </Button>
      {open && (
        <Dialog title={t("Make a release", "发布版本")} onClose={close}>
          {make.data ? (
            <JobProgress
              project={project}
              id={make.data.id}
              onState={({ state }) => state === "done" && finish()}
            />
          ) : (
            <Form error={make.error} onSubmit={(value) => make.mutate(value("name"))}>
              <TextField
                label={t("Name", "名称")}
                name="name"
                placeholder="v1.0"
                hint={WHAT_A_RELEASE_IS}
                required
                maxLength={100}
              />
              <div className="row">
                <Button type="submit" kind="primary" busy={make.isPending}>
                  {t("Release", "发布")}
                </Button>
              </div>
            </Form>
          )}
        </Dialog>
      )}
    </>
  );
}

export function Releases() {
  const project = useProject();
  const releases = useQuery({
    queryKey: ["project", project.id, "releases"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/releases", inProject(project))),
  });
  async function remove(release_id: number) {
    const params = { path: { project_id: project.id, release_id } };
    await ok(api.DELETE("/api/projects/{project_id}/releases/{release_id}", { params }));
    await releases.refetch();
  }
  return (
    <div id="releases">
      <Loaded query={releases}>
        {(rows) =>
          rows.length > 0 && (
            <Card title={t("Releases", "发布版本")} lead={WHAT_A_RELEASE_IS}>
              <Table
                rows={rows}
                rowKey={(row) => row.id}
                columns={[
                  {
                    title: t("Name and SHA-256", "名称与 SHA-256"),
                    cell: ({ name, sha256 }) => (
                      <>
                        <strong className="prose">{name}</strong>
                        <div className="checksum muted small">{sha256}</div>
                      </>
                    ),
                  },
                  { title: t("When", "时间"), cell: (row) => format.date(row.created_at) },
                  {
                    title: t("Format", "格式"),
                    cell: (row) => WRITERS[row.format as keyof typeof WRITERS][0],
                  },
                  {
                    title: t("Sentences", "句子"),
                    numeric: true,
                    cell: (row) => format.number(row.sentences),
                  },
                  {
                    title: t("Entities", "实体"),
                    numeric: true,
                    cell: (row) => format.number(row.spans),
                  },
                  {
                    title: "",
                    numeric: true,
                    cell: ({ id, name, is_withdrawn }) => (
                      <>
                        {is_withdrawn ? (
                          <Badge tone="bad">{t("Withdrawn by a purge", "因彻底清除而撤回")}</Badge>
                        ) : (
                          <LinkButton small href={`/api/projects/${project.id}/releases/${id}`}>
                            {t("Download zip", "下载 zip")}
                          </LinkButton>
                        )}{" "}
                        <ConfirmButton
                          small
                          kind="danger"
                          question={t(`Delete the release ${name}?`, `删除版本 ${name}？`)}
                          detail={t("It cannot be made again exactly.", "删除后无法原样重建。")}
                          action={() => remove(id)}
                        >
                          {t("Delete", "删除")}
                        </ConfirmButton>
                      </>
                    ),
                  },
                ]}
              />
            </Card>
          )
        }
      </Loaded>
    </div>
  );
}
