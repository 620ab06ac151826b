import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok, queryClient, type Schemas } from "../api/client";
import { useUser } from "../app/session";
import {
  Badge,
  Card,
  ConfirmButton,
  Dialog,
  format,
  Loaded,
  Page,
  Secret,
  Table,
  Tabs,
  t,
} from "../ui";
import { AuditLog } from "./AuditLog";

type User = Schemas["User"];

function Actions({ user }: { user: User }) {
  const params = { path: { user_id: user.id } };
  const name = user.username;
  const [link, setLink] = useState<string>();
  async function reset() {
    setLink((await ok(api.POST("/api/users/{user_id}/reset", { params }))).url);
  }
  async function change(body: Schemas["PatchedUserRequest"]) {
    await ok(api.PATCH("/api/users/{user_id}", { params, body }));
    if (body.is_active) await reset();
    await queryClient.invalidateQueries({ queryKey: ["users"] });
  }
  return (
    <div className="row">
      <ConfirmButton
        small
        disabled={!user.is_active}
        question={t(`Reset the password of ${name}?`, `重置 ${name} 的密码？`)}
        detail={t(
          "Their password, logins and tokens end at once, as do the links that they made. You get a link with which they choose a new password.",
          "其密码、登录状态、令牌及其生成的链接将立即失效。您会得到一个链接，供对方设置新密码。",
        )}
        action={reset}
      >
        {t("Reset password", "重置密码")}
      </ConfirmButton>
      <ConfirmButton
        small
        question={t(`Change what ${name} may do?`, `更改 ${name} 的权限？`)}
        detail={t(
          "An admin manages every project and every account. The links that they made end when they stop being one.",
          "管理员可以管理所有项目和账号。取消管理员后，其生成的链接将失效。",
        )}
        action={() => change({ is_admin: !user.is_admin })}
      >
        {user.is_admin ? t("Remove admin", "取消管理员") : t("Make admin", "设为管理员")}
      </ConfirmButton>
      <ConfirmButton
        small
        kind={user.is_active ? "danger" : undefined}
        question={
          user.is_active
            ? t(`Disable ${name}?`, `停用 ${name}？`)
            : t(`Enable ${name}?`, `启用 ${name}？`)
        }
        detail={
          user.is_active
            ? t(
                "Their password, logins and tokens end for good, as do the links that they made. Their work stays.",
                "其密码、登录状态、令牌及其生成的链接将永久失效，标注成果保留。",
              )
            : t(
                "Their old password stays ended. You get a link with which they choose a new one.",
                "原密码不会恢复。您会得到一个链接，供对方设置新密码。",
              )
        }
        action={() => change({ is_active: !user.is_active })}
      >
        {user.is_active ? t("Disable", "停用") : t("Enable", "启用")}
      </ConfirmButton>
      {link && (
        <Dialog
          title={t(`A new password for ${name}`, `为 ${name} 设置新密码`)}
          onClose={() => setLink(undefined)}
        >
          <p>
            {t(
              "Send them this link. It works once, for a day.",
              "请将此链接发给对方，一天内有效，仅可使用一次。",
            )}
          </p>
          <Secret label={t("Link", "链接")} value={link} />
        </Dialog>
      )}
    </div>
  );
}

function Accounts() {
  const me = useUser();
  const users = useQuery({ queryKey: ["users"], queryFn: () => ok(api.GET("/api/users")) });
  return (
    <Loaded query={users}>
      {(rows) => (
        <Card>
          <Table
            rows={rows}
            rowKey={(user) => user.id}
            columns={[
              {
                title: t("Name", "用户名"),
                cell: (user) => (
                  <div className="row">
                    {user.username}
                    {user.is_admin && <Badge>{t("Admin", "管理员")}</Badge>}
                    {!user.is_active && <Badge tone="bad">{t("Disabled", "已停用")}</Badge>}
                  </div>
                ),
              },
              {
                title: t("Last signed in", "上次登录"),
                cell: (user) => format.dateTime(user.last_login),
              },
              {
                title: "",
                numeric: true,
                cell: (user) => user.id !== me.id && <Actions user={user} />,
              },
            ]}
          />
        </Card>
      )}
    </Loaded>
  );
}

export default function PeoplePage() {
  return (
    <Page
      title={t("People", "人员")}
      lead={t(
        "Everyone with an account. To add a person, invite them from a project's settings.",
        "本站的所有账号。如需添加人员，请在项目设置中发出邀请。",
      )}
    >
      <Tabs
        tabs={[
          { id: "accounts", title: t("Accounts", "账号"), content: <Accounts /> },
          { id: "audit", title: t("Audit log", "审计日志"), content: <AuditLog /> },
        ]}
      />
    </Page>
  );
}
