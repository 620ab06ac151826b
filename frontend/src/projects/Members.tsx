import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import { inProject, ROLES, type Role, refreshProject, roleNames, useProject } from "../app/project";
import { useUser } from "../app/session";
import {
  Badge,
  Button,
  Card,
  ConfirmButton,
  Dialog,
  EditForm,
  Form,
  format,
  Loaded,
  Notice,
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
          <h3>
            {t(
              `This link gives the role: ${roleNames[invite.data.role]}`,
              `此链接授予的角色：${roleNames[invite.data.role]}`,
            )}
          </h3>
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
                { title: t("Made by", "生成者"), cell: (row) => row.created_by ?? "—" },
                { title: t("Expires", "到期时间"), cell: (row) => format.dateTime(row.expires_at) },
                {
                  title: "",
                  numeric: true,
                  cell: (row) => (
                    <Button
                      small
                      kind="danger"
                      busy={withdraw.isPending}
                      onClick={() => withdraw.mutate(row.id)}
                    >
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

type Member = Schemas["Member"];

/** A role changes only on Save, since an arrow key or a wheel changes a menu by accident. */
function RoleDialog({ member, onClose }: { member: Member; onClose: () => void }) {
  const project = useProject();
  const me = useUser();
  const params = { path: { project_id: project.id, user_id: member.user } };
  async function save({ role, base }: Partial<Schemas["RoleEditRequest"]>) {
    if (role) {
      await ok(
        api.PUT("/api/projects/{project_id}/members/{user_id}", { params, body: { role, base } }),
      );
      await refreshProject(project);
    }
    onClose();
  }
  return (
    <Dialog
      title={t(`Change the role of ${member.username}?`, `更改 ${member.username} 的角色？`)}
      onClose={onClose}
    >
      {member.user === me.id && !me.is_admin && (
        <Notice tone="warn">
          {t(
            "This is your own role. If you stop being a manager, only another manager or an admin can make you one again.",
            "这是您自己的角色。一旦不再是负责人，只有其他负责人或管理员才能为您恢复。",
          )}
        </Notice>
      )}
      <EditForm
        name={`role ${member.user}`}
        saved={member}
        read={(value) => ({ role: value("role") as Role })}
        save={save}
      >
        {({ role }) => (
          <SelectField
            label={t("Role", "角色")}
            name="role"
            defaultValue={role}
            hint={
              role === "manager" &&
              t(
                "A manager's invitation links end with the role.",
                "不再担任负责人后，其生成的邀请链接将失效。",
              )
            }
          >
            {roleOptions}
          </SelectField>
        )}
      </EditForm>
    </Dialog>
  );
}

export function Members() {
  const project = useProject();
  const member = (user_id: number) => ({ params: { path: { project_id: project.id, user_id } } });
  const members = useQuery({
    queryKey: ["project", project.id, "members"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/members", inProject(project))),
  });
  const [changingUser, setChangingUser] = useState<number>();
  const changing = members.data?.find(({ user }) => user === changingUser);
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
        <Loaded query={members}>
          {(rows) => (
            <Table
              rows={rows}
              rowKey={(row) => row.user}
              columns={[
                {
                  title: t("Name", "用户名"),
                  cell: (row) => (
                    <div className="row">
                      {row.username}
                      {!row.is_active && <Badge tone="bad">{t("Disabled", "已停用")}</Badge>}
                    </div>
                  ),
                },
                {
                  title: t("Role", "角色"),
                  cell: (row) => (
                    <div className="row">
                      {roleNames[row.role]}
                      <Button
                        small
                        kind="quiet"
                        aria-label={t(
                          `Change the role of ${row.username}`,
                          `更改 ${row.username} 的角色`,
                        )}
                        onClick={() => setChangingUser(row.user)}
                      >
                        {t("Change…", "更改…")}
                      </Button>
                    </div>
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
                      detail={t(
                        "Their annotations stay. The invitation links that they made end.",
                        "其标注会保留，其生成的邀请链接将失效。",
                      )}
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
      {changing && <RoleDialog member={changing} onClose={() => setChangingUser(undefined)} />}
    </div>
  );
}
