import { useMutation } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { inProject, refreshProject, useProject } from "../app/project";
import {
  Button,
  Card,
  EditForm,
  Form,
  format,
  Loaded,
  Page,
  Table,
  Tabs,
  TextField,
  t,
} from "../ui";
import { Assignments } from "./Assignments";
import { KnownAnswers } from "./KnownAnswers";
import { LowAgreementNotices, useNotices } from "./LowAgreementNotices";
import { useRounds } from "./queries";
import { guidelinesVersions, roundName } from "./wording";

function Rounds() {
  const project = useProject();
  const start = useMutation({
    mutationFn: (name: string) =>
      ok(
        api.POST("/api/projects/{project_id}/review/rounds", {
          ...inProject(project),
          body: { name },
        }),
      ),
    onSuccess: () => refreshProject(project),
  });
  return (
    <Card
      title={t("Rounds", "轮次")}
      lead={t(
        "Start a round before you change the guidelines or the labels. The last one keeps its figures, so the agreement page shows whether the change helped.",
        "修改标注指南或标签之前，先开始新的一轮。上一轮的数字就此固定，可在“一致性”页看到修改是否有效。",
      )}
    >
      <Loaded query={useRounds(project)}>
        {(rounds) => (
          <Table
            rows={rounds}
            columns={[
              { title: t("Round", "轮次"), cell: roundName },
              { title: t("Guidelines", "指南版本"), cell: guidelinesVersions },
              { title: t("Started", "开始时间"), cell: (row) => format.dateTime(row.started_at) },
            ]}
          />
        )}
      </Loaded>
      <Form
        error={start.error}
        onSubmit={(value, form) => start.mutate(value("name"), { onSuccess: () => form.reset() })}
      >
        <div className="row bottom">
          <div className="grow">
            <TextField
              name="name"
              label={t("What changed (optional)", "本轮的变化（可选）")}
              maxLength={100}
            />
          </div>
          <Button type="submit" kind="primary" busy={start.isPending}>
            {t("Start a new round", "开始新一轮")}
          </Button>
        </div>
      </Form>
    </Card>
  );
}

function Threshold() {
  const project = useProject();
  async function save(body: Schemas["ThresholdEditRequest"]) {
    await ok(api.PUT("/api/projects/{project_id}/review/notices", { ...inProject(project), body }));
    await refreshProject(project);
  }
  return (
    <Card
      title={t("Threshold", "提醒阈值")}
      lead={t(
        "Every five minutes, managers are told of any label or person whose F1 in this round is below it, given 20 shared sentences or 5 known answers.",
        "每五分钟检查一次：某个标签或某人本轮的 F1 低于此值时提醒负责人（至少需要 20 个多人标注句或 5 个已知答案句）。",
      )}
    >
      <Loaded query={useNotices(project)}>
        {({ threshold }) => (
          <EditForm
            name="threshold"
            saved={{ threshold }}
            read={(value) => ({ threshold: Number(value("threshold")) / 100 })}
            save={(edit) => save({ threshold, ...edit })}
          >
            {(shown) => (
              <TextField
                name="threshold"
                label={t("Lowest F1", "最低 F1")}
                type="number"
                min={0}
                max={100}
                required
                defaultValue={Math.round(shown.threshold * 100)}
              />
            )}
          </EditForm>
        )}
      </Loaded>
    </Card>
  );
}

export default function TeamPage() {
  const rounds = (
    <div className="columns">
      <Rounds />
      <Threshold />
    </div>
  );
  return (
    <Page
      title={t("Team", "分工")}
      lead={t(
        "The queue shares out work by itself, with the overlap chosen in Settings. Here you can direct it.",
        "队列会按“设置”中的重叠比例自动分配句子。在这里可以另作安排。",
      )}
    >
      <LowAgreementNotices />
      <Tabs
        tabs={[
          { id: "assignments", title: t("Assignments", "任务分配"), content: <Assignments /> },
          { id: "rounds", title: t("Rounds and threshold", "轮次与阈值"), content: rounds },
          { id: "answers", title: t("Known answers", "已知答案"), content: <KnownAnswers /> },
        ]}
      />
    </Page>
  );
}
