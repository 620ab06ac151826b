import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { inProject, useProject } from "../app/project";
import {
  Button,
  Card,
  ConfirmButton,
  Form,
  format,
  Loaded,
  labelName,
  SelectField,
  Table,
  TextField,
  t,
} from "../ui";
import { ListedTerms } from "./ListedTerms";
import { learningKey } from "./queries";

export function TermLists() {
  const project = useProject();
  const at = inProject(project);
  const [viewed, setViewed] = useState<{ id: number; name: string }>();
  const lists = useQuery({
    queryKey: learningKey(project, "terms"),
    queryFn: () => ok(api.GET("/api/projects/{project_id}/term-lists", at)),
  });
  const upload = useMutation({
    mutationFn: (form: HTMLFormElement) =>
      ok(
        api.POST("/api/projects/{project_id}/term-lists", {
          ...at,
          body: new FormData(form) as never,
        }),
      ),
    onSuccess(_, form) {
      form.reset();
      return lists.refetch();
    },
  });
  async function remove(list_id: number) {
    const params = { path: { project_id: project.id, list_id } };
    await ok(api.DELETE("/api/projects/{project_id}/term-lists/{list_id}", { params }));
    await lists.refetch();
  }
  return (
    <div className="columns">
      <Card
        title={t("Add a term list", "添加术语表")}
        lead={t(
          "Terms with a label are suggested at once. All terms help the models from their next training.",
          "带标签的术语会立即用于建议；所有术语都会在下次训练时帮助模型。",
        )}
      >
        <Form error={upload.error} onSubmit={(_, form) => upload.mutate(form)}>
          <TextField
            type="file"
            name="file"
            required
            accept=".txt,.tsv,.csv"
            label={t("File", "文件")}
            hint={t(
              "Text or CSV, with one term on each line. A second column may name its label.",
              "文本或 CSV 文件，每行一个术语，第二列可写标签名。",
            )}
          />
          <SelectField
            label={t("Label for terms that have none", "未写标签的术语视为")}
            name="label"
          >
            <option value="">{t("None: only a hint to the models", "无标签，仅供模型参考")}</option>
            {project.labels.map((label) => (
              <option key={label.id} value={label.id}>
                {labelName(label)}
              </option>
            ))}
          </SelectField>
          <div className="row">
            <Button type="submit" kind="primary" busy={upload.isPending}>
              {t("Upload", "上传")}
            </Button>
          </div>
        </Form>
      </Card>
      <Card title={t("In use", "使用中的术语表")}>
        <Loaded query={lists}>
          {(rows) =>
            rows.length === 0 ? (
              <p className="muted">
                {t(
                  "None yet. The lexicon learns from the team's accepted spans with or without one.",
                  "暂无。即使没有术语表，词典也会从已确认的实体中学习。",
                )}
              </p>
            ) : (
              <Table
                rows={rows}
                rowKey={(row) => row.id}
                columns={[
                  { title: t("File", "文件"), cell: (row) => row.name },
                  {
                    title: t("Terms", "术语数"),
                    numeric: true,
                    cell: (row) => format.number(row.count),
                  },
                  {
                    title: t("With a label", "带标签"),
                    numeric: true,
                    cell: (row) => format.number(row.labelled),
                  },
                  {
                    title: "",
                    numeric: true,
                    cell: (row) => (
                      <>
                        <Button small onClick={() => setViewed(row)}>
                          {t("View", "查看")}
                        </Button>{" "}
                        <ConfirmButton
                          small
                          kind="danger"
                          question={t(`Remove ${row.name}?`, `删除 ${row.name}？`)}
                          detail={t("No annotation changes.", "不会改动任何标注。")}
                          action={() => remove(row.id)}
                        >
                          {t("Remove", "删除")}
                        </ConfirmButton>
                      </>
                    ),
                  },
                ]}
              />
            )
          }
        </Loaded>
      </Card>
      {viewed && <ListedTerms list={viewed} onClose={() => setViewed(undefined)} />}
    </div>
  );
}
