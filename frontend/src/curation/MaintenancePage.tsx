import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, ok, queryClient } from "../api/client";
import { inProject, useProject } from "../app/project";
import { useUser } from "../app/session";
import { Button, Card, CheckField, Form, LinkButton, Page, Tabs, TextField, t } from "../ui";
import { FindAndPurge } from "./FindAndPurge";
import { LabelTable, PastChanges } from "./LabelChanges";
import { Pass } from "./Pass";
import "./curation.css";

function Archive() {
  const { id } = useProject();
  const [metadata, setMetadata] = useState(false);
  return (
    <Card
      title={t("Project archive", "项目归档")}
      lead={t(
        "One file that moves this project to another installation, whose admin opens it on the Projects page.",
        "用一个文件将本项目迁移到另一个站点，由对方管理员在“项目”页面打开。",
      )}
    >
      <p>
        {t(
          "It holds the text, labels, guidelines and rounds, and every person's name, revisions, decisions and comments. It holds no accounts, models, releases or uploaded files.",
          "归档包含文本、标签、标注规范、轮次，以及每个人的姓名、历次标注、裁定和评论；不含账号、模型、发布版本和上传的原始文件。",
        )}
      </p>
      <CheckField
        label={t("Include the documents' metadata", "包含文档的元数据")}
        hint={t(
          "These are the other columns of imported tables. They may identify patients.",
          "即导入表格中的其他列，其中可能含有患者身份信息。",
        )}
        checked={metadata}
        onChange={(event) => setMetadata(event.target.checked)}
      />
      <div>
        <LinkButton kind="primary" href={`/api/projects/${id}/archive?metadata=${metadata}`}>
          {t("Download the archive", "下载归档")}
        </LinkButton>
      </div>
    </Card>
  );
}

function Deletion() {
  const project = useProject();
  const [, navigate] = useLocation();
  const [name, setName] = useState("");
  const remove = useMutation({
    mutationFn: () =>
      ok(
        api.POST("/api/projects/{project_id}/deletion", { ...inProject(project), body: { name } }),
      ),
    onSuccess: (job) => {
      navigate(`/project-jobs/${job.id}`, { replace: true });
      queryClient.removeQueries({ queryKey: ["projects"] });
      queryClient.removeQueries({ queryKey: ["project", project.id] });
    },
  });
  return (
    <Card
      title={t("Delete this project", "删除本项目")}
      lead={t(
        "Its text, everyone's work, and its models, releases and files go for good. Only its audit log stays.",
        "文本、所有人的工作、模型、发布版本和文件都将永久删除，仅保留审计日志。",
      )}
    >
      <Form error={remove.error} onSubmit={() => remove.mutate()}>
        <div className="row bottom">
          <TextField
            label={t(`Type its name, “${project.name}”`, `请输入项目名称“${project.name}”`)}
            value={name}
            autoComplete="off"
            onChange={(event) => setName(event.target.value)}
          />
          <Button
            type="submit"
            kind="danger"
            busy={remove.isPending}
            disabled={name.trim() !== project.name.trim()}
          >
            {t("Delete for good", "永久删除")}
          </Button>
        </div>
      </Form>
    </Card>
  );
}

export default function MaintenancePage() {
  const { is_admin } = useUser();
  return (
    <Page title={t("Maintenance", "维护")}>
      <Tabs
        tabs={[
          {
            id: "labels",
            title: t("Change labels", "更改标签"),
            content: (
              <>
                <Pass />
                <LabelTable />
                <PastChanges />
              </>
            ),
          },
          { id: "purge", title: t("Find and purge", "查找与清除"), content: <FindAndPurge /> },
          { id: "archive", title: t("Archive", "归档"), content: <Archive /> },
          is_admin && {
            id: "delete",
            title: t("Delete the project", "删除项目"),
            content: <Deletion />,
          },
        ]}
      />
    </Page>
  );
}
