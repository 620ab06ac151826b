import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { api, ok } from "../api/client";
import { Button, Card, CheckField, Form, LinkButton, Page, TextField, t } from "../ui";

const MAX_BYTES = 1e9;

export default function OpenArchivePage() {
  const [, navigate] = useLocation();
  const open = useMutation({
    mutationFn: async (form: FormData) => {
      if ((form.get("file") as File).size > MAX_BYTES) {
        throw new Error(t("An archive may have at most 1 GB.", "归档文件的上限为 1 GB。"));
      }
      return ok(api.POST("/api/archives", { body: form as never }));
    },
    onSuccess: (job) => navigate(`/project-jobs/${job.id}`),
  });
  return (
    <Page
      title={t("Open a project archive", "打开项目归档")}
      lead={t(
        "It becomes a new project. Make one under Maintenance, in the installation that the project comes from.",
        "归档将成为一个新项目。可在原站点项目的“维护”页面生成归档。",
      )}
    >
      <Card>
        <Form error={open.error} onSubmit={(_, form) => open.mutate(new FormData(form))}>
          <TextField
            label={t("Archive (.zhupi, up to 1 GB)", "归档文件（.zhupi，不超过 1 GB）")}
            name="file"
            type="file"
            accept=".zhupi"
            required
          />
          <TextField
            label={t("Project name", "项目名称")}
            name="name"
            maxLength={100}
            placeholder={t("As in the archive", "沿用归档中的名称")}
          />
          <CheckField
            label={t(
              "Give people's work to the accounts here that have their user names",
              "将各人的工作归入本站同名账号",
            )}
            hint={t(
              "Tick this only if they are the same people. Otherwise the work keeps its authors' names, and nobody here can revise it.",
              "仅当确为同一批人时勾选。否则，标注仍保留原作者姓名，但本站账号无法修改。",
            )}
            name="link_accounts"
          />
          <div className="row">
            <Button type="submit" kind="primary" busy={open.isPending}>
              {open.isPending ? t("Uploading…", "正在上传…") : t("Create project", "创建项目")}
            </Button>
            <LinkButton kind="quiet" href="/projects">
              {t("Cancel", "取消")}
            </LinkButton>
          </div>
        </Form>
      </Card>
    </Page>
  );
}
