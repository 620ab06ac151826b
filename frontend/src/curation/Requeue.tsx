import { useMutation, useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { inProject, refreshProject, useProject } from "../app/project";
import { useUser } from "../app/session";
import {
  Button,
  Card,
  ConfirmButton,
  Form,
  format,
  JobProgress,
  LabelChip,
  SelectField,
  t,
} from "../ui";
import { useDashboard } from "./useDashboard";

export function Requeue() {
  const project = useProject();
  const me = useUser();
  const addedLater = useDashboard().data?.labels.filter((row) => row.unknown_in > 0) ?? [];
  const { data: members = [] } = useQuery({
    queryKey: ["project", project.id, "members"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/members", inProject(project))),
  });
  const { data: assignees = [] } = useQuery({
    queryKey: ["project", project.id, "requeue"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/requeue", inProject(project))),
  });
  const requeue = useMutation({
    mutationFn: (user: number) =>
      ok(api.POST("/api/projects/{project_id}/requeue", { ...inProject(project), body: { user } })),
  });
  const withdraw = async () => {
    await ok(api.DELETE("/api/projects/{project_id}/requeue", inProject(project)));
    requeue.reset();
    await refreshProject(project);
  };
  if (addedLater.length === 0 && assignees.length === 0) return null;
  return (
    <Card
      title={t("Labels added later", "后来添加的标签")}
      lead={t(
        "A label is unknown, not absent, in sentences accepted before it existed. Requeue them to have someone complete them, starting from the accepted spans.",
        "在标签添加之前采纳的句子中，该标签视为“未知”而非“不存在”。可重新分配给某人，在已采纳的标注上补标。",
      )}
    >
      {addedLater.map(({ label, unknown_in: count }) => (
        <p key={label}>
          <LabelChip label={project.labels.find(({ id }) => id === label)} />{" "}
          {t(
            `is unknown in ${format.number(count)} ${count === 1 ? "sentence" : "sentences"}.`,
            `在 ${format.number(count)} 句中未知。`,
          )}
        </p>
      ))}
      {addedLater.length > 0 && (
        <Form error={requeue.error} onSubmit={(value) => requeue.mutate(Number(value("user")))}>
          <div className="row bottom">
            <SelectField label={t("Give them to", "分配给")} name="user">
              {[
                { user: me.id, username: me.username },
                ...members.filter(({ user }) => user !== me.id),
              ].map(({ user, username }) => (
                <option key={user} value={user}>
                  {username}
                </option>
              ))}
            </SelectField>
            <Button type="submit" kind="primary" busy={requeue.isPending}>
              {t("Requeue", "重新分配")}
            </Button>
          </div>
        </Form>
      )}
      {requeue.data && (
        <JobProgress
          key={requeue.data.id}
          project={project}
          id={requeue.data.id}
          onState={({ state }) => state === "done" && refreshProject(project)}
        />
      )}
      {assignees.length > 0 && (
        <div className="row">
          {t("Still to complete: ", "待补标：") +
            assignees
              .map((row) => `${row.author} ${format.number(row.sentences)}`)
              .join(t(", ", "，"))}
          <ConfirmButton
            small
            question={t("Take them out of everyone's queue?", "从所有人的队列中撤回？")}
            detail={t("What has been completed stays.", "已完成的补标会保留。")}
            action={withdraw}
          >
            {t("Withdraw", "撤回")}
          </ConfirmButton>
        </div>
      )}
    </Card>
  );
}
