import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import { inProject, labelsOfKind, refreshProject, useProject } from "../app/project";
import { useUser } from "../app/session";
import {
  Button,
  Card,
  CheckField,
  ConfirmButton,
  Form,
  format,
  JobProgress,
  LinkButton,
  Table,
  t,
} from "../ui";
import { countSentences, lackingAny, useLackingParts, usePass } from "./usePass";
import "../projects/projects.css";

type Status = Schemas["Pass"];

const sentences = (count: number) =>
  t(
    `${format.number(count)} ${count === 1 ? "sentence" : "sentences"}`,
    `${format.number(count)} 句`,
  );
const toggled = <T,>(items: T[], item: T) =>
  items.includes(item) ? items.filter((each) => each !== item) : [...items, item];

function NewPass({ lacking, onJob }: Pick<Status, "lacking"> & { onJob: (id: number) => void }) {
  const project = useProject();
  const me = useUser();
  const parts = useLackingParts(lacking);
  const { data: members = [] } = useQuery({
    queryKey: ["project", project.id, "members"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/members", inProject(project))),
  });
  const people = members.filter(({ is_active }) => is_active);
  const others = people.filter(({ user }) => user !== me.id);
  const annotators = people.filter(({ role }) => role === "annotator").map(({ user }) => user);
  const [chosen, setChosen] = useState<number[]>();
  const users = chosen ?? (annotators.length > 0 ? annotators : [me.id]);
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const labels = parts.filter(({ name }) => !leftOut.includes(name)).flatMap(({ ids }) => ids);
  const rows = lackingAny(lacking, labels);
  const drawn = [...project.labels, ...labelsOfKind(project, "nesting")];
  const needsDrawing = rows.some((row) => drawn.some(({ id }) => row.labels.includes(id)));
  const team = Math.min(project.overlap_people ?? 2, users.length);
  const start = useMutation({
    mutationFn: () =>
      ok(
        api.POST("/api/projects/{project_id}/pass", {
          ...inProject(project),
          body: { users, labels },
        }),
      ),
    onSuccess: ({ id }) => onJob(id),
  });
  return (
    <Form error={start.error} onSubmit={() => start.mutate()}>
      <fieldset className="field">
        <legend>{t("Accepted sentences that lack", "缺少以下内容的已采纳句子")}</legend>
        <div className="choices">
          {parts.map(({ name, title }) => (
            <CheckField
              key={name}
              label={title}
              checked={!leftOut.includes(name)}
              onChange={() => setLeftOut(toggled(leftOut, name))}
            />
          ))}
        </div>
      </fieldset>
      <fieldset className="field">
        <legend>{t("Share them among", "分配给")}</legend>
        <div className="choices">
          {[...others, { user: me.id, username: me.username }].map(({ user, username }) => (
            <CheckField
              key={user}
              label={username}
              checked={users.includes(user)}
              onChange={() => setChosen(toggled(users, user))}
            />
          ))}
        </div>
      </fieldset>
      <p className="muted small">
        {t("Each sentence is completed for all that it lacks. ", "每句都会补齐它所缺的全部内容。")}
        {needsDrawing
          ? t(
              "The accepted spans are fixed, except where a span label or nesting is lacking. ",
              "已采纳的片段固定不变；缺少片段标签或嵌套的句子除外。",
            )
          : t("The accepted spans are fixed. ", "已采纳的片段固定不变。")}
        {team > 1
          ? t(
              `${format.percent(project.overlap_share, 0)} of the sentences, and the held-out ones, go to ${team} people, who do not see each other's work.`,
              `${format.percent(project.overlap_share, 0)} 的句子以及留出句由 ${team} 人各自独立标注。`,
            )
          : t(
              "Each goes to one person, so agreement is not measured.",
              "每句只由一人标注，因此无法计算一致性。",
            )}
      </p>
      <div>
        <Button
          type="submit"
          kind="primary"
          busy={start.isPending}
          disabled={users.length === 0 || labels.length === 0}
        >
          {t(
            `Start a pass over ${sentences(countSentences(rows))}`,
            `开始补标 ${sentences(countSentences(rows))}`,
          )}
        </Button>
      </div>
    </Form>
  );
}

function PassProgress({ people }: Pick<Status, "people">) {
  return (
    <Table
      rows={people}
      rowKey={(row) => row.author}
      columns={[
        { title: t("Person", "人员"), cell: (row) => row.author },
        {
          title: t("Progress", "进度"),
          cell: (row) => (
            <progress value={row.done} max={row.done + row.sentences} aria-label={row.author} />
          ),
        },
        { title: t("Done", "已完成"), numeric: true, cell: (row) => format.number(row.done) },
        { title: t("To do", "待补标"), numeric: true, cell: (row) => format.number(row.sentences) },
      ]}
    />
  );
}

export function Pass() {
  const project = useProject();
  const { lacking = [], people = [], disputed = 0, unreviewed = 0 } = usePass().data ?? {};
  const [job, setJob] = useState<number>();
  const withdraw = async () => {
    await ok(api.DELETE("/api/projects/{project_id}/requeue", inProject(project)));
    await refreshProject(project);
  };
  const inReview = disputed + unreviewed;
  if (lacking.length + people.length + inReview === 0) return null;
  return (
    <Card
      title={t("A pass for labels and layers added later", "为后来添加的标签和标注层补标")}
      lead={t(
        "What was added after a sentence was accepted is unknown there, not absent. A pass puts those sentences at the head of people's queues. They stay in exports meanwhile.",
        "句子采纳之后才添加的内容，在该句中视为“未知”而非“不存在”。补标会把这些句子排到大家队列的最前面，其间它们仍照常导出。",
      )}
      actions={
        people.length > 0 && (
          <ConfirmButton
            question={t("Take the pass out of everyone's queue?", "从所有人的队列中撤回补标？")}
            detail={t(
              "What has been completed stays. You can share out the rest again.",
              "已完成的补标会保留，其余的可重新分配。",
            )}
            action={withdraw}
          >
            {t("Withdraw", "撤回")}
          </ConfirmButton>
        )
      }
    >
      {people.length > 0 && <PassProgress people={people} />}
      {inReview > 0 && (
        <div className="row">
          {t(
            `Waiting for a reviewer: ${sentences(inReview)}.`,
            `有 ${sentences(inReview)}等待审核。`,
          )}
          <LinkButton small href={`/projects/${project.id}/review`}>
            {t("Review", "去审核")}
          </LinkButton>
        </div>
      )}
      {job !== undefined && (
        <JobProgress
          project={project}
          id={job}
          onState={({ state }) =>
            state === "done" && refreshProject(project).then(() => setJob(undefined))
          }
        />
      )}
      {lacking.length > 0 && <NewPass lacking={lacking} onJob={setJob} />}
    </Card>
  );
}
