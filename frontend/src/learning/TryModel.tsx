import { useMutation } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { inProject, useProject } from "../app/project";
import {
  Button,
  Card,
  Form,
  format,
  Highlighted,
  LabelChip,
  SelectField,
  Table,
  TextArea,
  t,
} from "../ui";
import { useVersions, versionName } from "./queries";
import "./learning.css";

export function TryModel() {
  const project = useProject();
  const versions = useVersions({ limit: 200 }).data?.filter((each) => each.has_weights) ?? [];
  const predict = useMutation({
    mutationFn: async (body: { text: string; version?: number }) => ({
      text: body.text,
      ...(await ok(
        api.POST("/api/projects/{project_id}/predict", { ...inProject(project), body }),
      )),
    }),
  });
  const prediction = predict.data;
  const characters = Array.from(prediction?.text ?? "");
  return (
    <div className="columns">
      <Card
        title={t("Try a model on any text", "用任意文本试用模型")}
        lead={t(
          "The text is not kept. The first try waits for the model to load.",
          "文本不会被保存。首次试用需等待模型加载。",
        )}
      >
        <Form
          unsaved={false}
          error={predict.error}
          onSubmit={(value) =>
            predict.mutate({ text: value("text"), version: Number(value("version")) || undefined })
          }
        >
          <TextArea
            label={t("Text", "文本")}
            name="text"
            rows={6}
            required
            placeholder="头痛三天，吃了布洛芬也不见好。"
          />
          <div className="row bottom">
            <div className="grow">
              <SelectField label={t("Version", "版本")} name="version">
                <option value="">{t("The served one", "使用中的版本")}</option>
                {versions.map((each) => (
                  <option key={each.number} value={each.number}>
                    {versionName(each)}
                  </option>
                ))}
              </SelectField>
            </div>
            <Button type="submit" kind="primary" busy={predict.isPending}>
              {t("Find entities", "识别实体")}
            </Button>
          </div>
        </Form>
        <p className="muted small">
          {t("From a program: ", "程序调用：")}
          <code>{`POST /api/projects/${project.id}/predict {"text": "…"}`}</code>
        </p>
      </Card>
      {prediction && (
        <Card title={versionName({ model: prediction.model, number: prediction.version })}>
          <p className="model-trial">
            <Highlighted
              text={prediction.text}
              spans={prediction.spans}
              labels={project.labels}
              suggested
            />
          </p>
          {prediction.spans.length === 0 ? (
            <p className="muted">{t("It found no entity.", "未识别出实体。")}</p>
          ) : (
            <Table
              rows={prediction.spans}
              columns={[
                {
                  title: t("Entity", "实体"),
                  cell: ({ start, end }) => characters.slice(start, end).join(""),
                },
                {
                  title: t("Label", "标签"),
                  cell: (span) => (
                    <LabelChip label={project.labels.find(({ id }) => id === span.label)} />
                  ),
                },
                {
                  title: t("Confidence", "置信度"),
                  numeric: true,
                  cell: (span) => format.percent(span.confidence, 0),
                },
              ]}
            />
          )}
        </Card>
      )}
    </div>
  );
}
