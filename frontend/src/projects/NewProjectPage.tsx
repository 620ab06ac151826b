import { useMutation, useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { api, ok, type Schemas } from "../api/client";
import { Button, Form, LinkButton, Loaded, labelName, Page, TextField, t } from "../ui";
import { LAYER_NAMES } from "./layerNames";
import "./projects.css";

type NewProject = Schemas["NewProjectRequest"];

export default function NewProjectPage() {
  const [, navigate] = useLocation();
  const templates = useQuery({
    queryKey: ["templates"],
    queryFn: () => ok(api.GET("/api/templates")),
  });
  const create = useMutation({
    mutationFn: (body: NewProject) => ok(api.POST("/api/projects", { body })),
    onSuccess: ({ id, labels }) =>
      navigate(`/projects/${id}/${labels.length > 0 ? "label" : "settings"}`),
  });
  return (
    <Page
      title={t("New project", "新建项目")}
      lead={t(
        "Choose the labels to start with. You can change them later.",
        "选择一组初始标签，之后可随时修改。",
      )}
    >
      <Loaded query={templates}>
        {(rows) => (
          <Form
            error={create.error}
            onSubmit={(value) =>
              create.mutate({
                name: value("name"),
                template: (value("template") || undefined) as NewProject["template"],
              })
            }
          >
            <div className="narrow">
              <TextField
                label={t("Project name", "项目名称")}
                name="name"
                maxLength={100}
                required
                autoFocus
              />
            </div>
            <div className="tiles">
              {[
                ...rows.filter(({ labels }) => labels.length > 0),
                { id: "", name: t("My own labels", "自定义标签"), labels: [], layers: [] },
              ].map((template, index) => (
                <label key={template.id} className="card tile stack">
                  <span className="row">
                    <input
                      type="radio"
                      name="template"
                      value={template.id}
                      defaultChecked={index === 0}
                    />
                    <b>{template.name}</b>
                  </span>
                  {template.labels.map((label) => (
                    <span key={label.name} className="small">
                      <b>{labelName(label)}</b>{" "}
                      <span className="muted">{label.examples?.slice(0, 3).join("、")}</span>
                    </span>
                  ))}
                  {template.layers.length > 0 && (
                    <span className="small">
                      {t("With these layers: ", "含以下标注层：")}
                      <b>
                        {template.layers.map((layer) => LAYER_NAMES[layer]).join(t(", ", "、"))}
                      </b>
                    </span>
                  )}
                  {template.labels.length === 0 && (
                    <span className="muted small">
                      {t(
                        "Start with none. Add them in the settings, or let a labelled file bring them.",
                        "从空白开始：在设置中添加标签，或由导入的已标注文件带入。",
                      )}
                    </span>
                  )}
                </label>
              ))}
            </div>
            <div className="row">
              <Button type="submit" kind="primary" busy={create.isPending}>
                {t("Create project", "创建项目")}
              </Button>
              <LinkButton kind="quiet" href="/projects">
                {t("Cancel", "取消")}
              </LinkButton>
            </div>
          </Form>
        )}
      </Loaded>
    </Page>
  );
}
