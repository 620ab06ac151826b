import { useMutation, useQuery } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { inProject, useProject } from "../app/project";
import {
  Badge,
  Button,
  Card,
  CheckField,
  ConfirmButton,
  Form,
  format,
  Loaded,
  SelectField,
  Table,
  TextField,
  t,
} from "../ui";
import { reviewKey } from "./queries";

const PATH = "/api/projects/{project_id}/review/assignments";

export function Assignments() {
  const project = useProject();
  const query = useQuery({
    queryKey: reviewKey(project, "assignments"),
    queryFn: () => ok(api.GET(PATH, inProject(project))),
  });
  const assign = useMutation({
    mutationFn(body: Schemas["AssignBatchRequest"]) {
      if (body.users.length === 0)
        throw new Error(t("Tick at least one person.", "请至少勾选一人。"));
      return ok(api.POST(PATH, { ...inProject(project), body }));
    },
    onSuccess: () => query.refetch(),
  });
  async function withdraw(user_id: number) {
    await ok(
      api.DELETE(`${PATH}/{user_id}`, { params: { path: { project_id: project.id, user_id } } }),
    );
    await query.refetch();
  }
  return (
    <Loaded query={query}>
      {(people) => (
        <Form
          error={assign.error}
          onSubmit={(value) =>
            assign.mutate({
              users: people.map(({ user }) => user).filter((user) => value(`user${user}`)),
              count: Number(value("count")),
              shared: value("shared") === "same",
              note: value("note"),
            })
          }
        >
          <div className="columns">
            <Card title={t("People", "成员")}>
              <Table
                rows={people}
                rowKey={(row) => row.user}
                columns={[
                  {
                    title: t("Give work to", "分配给"),
                    cell: (row) => <CheckField name={`user${row.user}`} label={row.name} />,
                  },
                  {
                    title: t("Assigned, not yet done", "已分配未完成"),
                    numeric: true,
                    cell: (row) => format.number(row.assigned),
                  },
                  {
                    title: "",
                    numeric: true,
                    cell: ({ user, name, assigned }) =>
                      assigned > 0 && (
                        <ConfirmButton
                          small
                          question={t(
                            `Take back what ${name} has not done?`,
                            `收回 ${name} 尚未完成的句子？`,
                          )}
                          action={() => withdraw(user)}
                        >
                          {t("Take back", "收回")}
                        </ConfirmButton>
                      ),
                  },
                ]}
              />
            </Card>
            <Card
              title={t("Assign sentences", "分配句子")}
              lead={t(
                "Unlabelled sentences go to the head of each ticked person's queue. No one sees another's answers.",
                "未标注的句子会排到所选成员队列的最前面。各人都看不到别人的标注。",
              )}
            >
              <SelectField name="shared" label={t("Each gets", "每人得到")}>
                <option value="same">
                  {t("The same sentences, to measure agreement", "相同的句子，用于衡量一致性")}
                </option>
                <option value="own">{t("Different sentences", "不同的句子")}</option>
              </SelectField>
              <TextField
                name="count"
                label={t("Sentences for each", "每人句数")}
                type="number"
                min={1}
                max={1000}
                defaultValue={50}
                required
              />
              <TextField name="note" label={t("Note (optional)", "备注（可选）")} />
              <div className="row">
                <Button type="submit" kind="primary" busy={assign.isPending}>
                  {t("Assign", "分配")}
                </Button>
                {assign.data && (
                  <Badge tone="good">
                    {t(`Assigned: ${assign.data.count}`, `已分配 ${assign.data.count} 句`)}
                  </Badge>
                )}
              </div>
            </Card>
          </div>
        </Form>
      )}
    </Loaded>
  );
}
