import { useMutation, useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { inProject, ROLES, type Role, refreshProject, roleNames, useProject } from "../app/project";
import {
  Button,
  Card,
  ConfirmButton,
  ErrorNote,
  Form,
  format,
  Loaded,
  Secret,
  SelectField,
  Table,
  t,
} from "../ui";

const roleOptions = ROLES.map((role) => (
  <option key={role} value={role}>
    {roleNames[role]}
  </option>
));

function Invitations() {
  const project = useProject();
  const at = inProject(project);
  const open = useQuery({
    queryKey: ["project", project.id, "invitations"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/invitations", at)),
  });
  const invite = useMutation({
    mutationFn: (role: Role) =>
      ok(api.POST("/api/projects/{project_id}/invitations", { ...at, body: { role } })),
    onSuccess: () => open.refetch(),
  });
  const withdraw = useMutation({
    mutationFn: (invitation_id: number) =>
      ok(
        api.DELETE("/api/projects/{project_id}/invitations/{invitation_id}", {
          params: { path: { project_id: project.id, invitation_id } },
        }),
      ),
    onSuccess(_, id) {
      if (invite.data?.id === id) invite.reset();
      return open.refetch();
    },
  });
  return (
    <Card
      title={t("Invite a person", "邀请成员")}
      lead={t(
        "An annotator labels. A reviewer also settles disagreements. A manager also imports, exports, trains and invites.",
        "标注员负责标注；审核员还可裁定分歧；负责人还可导入、导出、训练和邀请。",
      )}
    >
      <Form
        error={invite.error ?? withdraw.error}
        onSubmit={(value) => invite.mutate(value("role") as Role)}
      >
        <div className="row bottom">
          <div className="grow">
            <SelectField label={t("Role", "角色")} name="role">
              {roleOptions}
            </SelectField>
          </div>
          <Button type="submit" kind="primary" busy={invite.isPending}>
            {t("Create link", "生成链接")}
          </Button>
        </div>
      </Form>
      {invite.data && (
        <>
          <Secret
            key={invite.data.id}
            label={t("Invitation link", "邀请链接")}
            value={invite.data.url}
          />
          <p className="muted small">
            {t(
              "Send it to one person. It works once, for seven days, and is not shown again.",
              "请发给一位成员。链接七天内有效，仅可使用一次，之后不再显示。",
            )}
          </p>
        </>
      )}
      <Loaded query={open}>
        {(rows) =>
          rows.length > 0 && (
            <Table
              rows={rows}
              rowKey={(row) => row.id}
              columns={[
                {
                  title: t("Unused invitation", "未使用的邀请"),
                  cell: (row) => roleNames[row.role],
                },
                { title: t("Expires", "到期时间"), cell: (row) => format.dateTime(row.expires_at) },
                {
                  title: "",
                  numeric: true,
                  cell: (row) => (
                    <Button small kind="danger" onClick={() => withdraw.mutate(row.id)}>
                      {t("Withdraw", "撤回")}
                    </Button>
                  ),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Card>
  );
}

export function Members() {
  const project = useProject();
  const member = (user_id: number) => ({ params: { path: { project_id: project.id, user_id } } });
  const members = useQuery({
    queryKey: ["project", project.id, "members"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/members", inProject(project))),
  });
  const setRole = useMutation({
    mutationFn: ({ user, role }: { user: number; role: Role }) =>
      ok(
        api.PUT("/api/projects/{project_id}/members/{user_id}", {
          ...member(user),
          body: { role },
        }),
      ),
    onSuccess: () => refreshProject(project),
  });
  async function remove(user: number) {
    await ok(api.DELETE("/api/projects/{project_id}/members/{user_id}", member(user)));
    await refreshProject(project);
  }
  return (
    <div className="columns">
      <Card
        title={t("Members", "成员")}
        lead={t("The site's admins can manage every project.", "站点管理员可管理所有项目。")}
      >
        <ErrorNote error={setRole.error} />
        <Loaded query={members}>
          {(rows) => (
            <Table
              rows={rows}
              rowKey={(row) => row.user}
              columns={[
                { title: t("Name", "用户名"), cell: (row) => row.username },
                {
                  title: t("Role", "角色"),
                  cell: ({ user, username, role }) => (
                    <select
                      className="input"
                      aria-label={t(`What ${username} does`, `${username} 的职责`)}
                      value={role}
                      onChange={(event) =>
                        setRole.mutate({ user, role: event.target.value as Role })
                      }
                    >
                      {roleOptions}
                    </select>
                  ),
                },
                {
                  title: "",
                  numeric: true,
                  cell: ({ user, username }) => (
                    <ConfirmButton
                      small
                      kind="danger"
                      question={t(
                        `Remove ${username} from the project?`,
                        `将 ${username} 移出项目？`,
                      )}
                      detail={t("Their annotations stay.", "其标注会保留。")}
                      action={() => remove(user)}
                    >
                      {t("Remove", "移出")}
                    </ConfirmButton>
                  ),
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
      <Invitations />
    </div>
  );
}
