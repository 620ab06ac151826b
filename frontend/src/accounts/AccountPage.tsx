import { useMutation, useQuery } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { useUser } from "../app/session";
import {
  Button,
  Card,
  ConfirmButton,
  Form,
  format,
  Loaded,
  Notice,
  Page,
  Secret,
  Table,
  TextField,
  t,
} from "../ui";
import { NewPassword } from "./NewPassword";

function Password() {
  const change = useMutation({
    mutationFn: (body: Schemas["PasswordChangeRequest"]) => ok(api.POST("/api/password", { body })),
  });
  return (
    <Card
      title={t("Password", "密码")}
      lead={t("Changing it signs out your other browsers.", "修改后，其他浏览器中的登录将失效。")}
    >
      <Form
        error={change.error}
        onSubmit={(value, form) =>
          change.mutate(
            { old_password: value("old_password"), password: value("password") },
            { onSuccess: () => form.reset() },
          )
        }
      >
        {change.isSuccess && <Notice tone="good">{t("Password changed.", "密码已修改。")}</Notice>}
        <TextField
          label={t("Current password", "当前密码")}
          name="old_password"
          type="password"
          autoComplete="current-password"
          required
        />
        <NewPassword label={t("New password", "新密码")} />
        <div>
          <Button type="submit" busy={change.isPending}>
            {t("Change password", "修改密码")}
          </Button>
        </div>
      </Form>
    </Card>
  );
}

function Tokens() {
  const tokens = useQuery({ queryKey: ["tokens"], queryFn: () => ok(api.GET("/api/tokens")) });
  const create = useMutation({
    mutationFn: (name: string) => ok(api.POST("/api/tokens", { body: { name } })),
    onSuccess: () => tokens.refetch(),
  });
  async function revoke(token_id: number) {
    await ok(api.DELETE("/api/tokens/{token_id}", { params: { path: { token_id } } }));
    if (create.data?.id === token_id) create.reset();
    await tokens.refetch();
  }
  return (
    <Card
      title={t("Personal tokens", "个人令牌")}
      lead={t("A token lets a script do what you may do.", "脚本可凭令牌执行您有权限的操作。")}
      actions={
        <a href="/api/docs" className="small">
          {t("API docs", "API 文档")}
        </a>
      }
    >
      <Form
        error={create.error}
        onSubmit={(value, form) => create.mutate(value("name"), { onSuccess: () => form.reset() })}
      >
        <div className="row bottom">
          <div className="grow">
            <TextField label={t("What is it for?", "用途")} name="name" required />
          </div>
          <Button type="submit" busy={create.isPending}>
            {t("Create token", "创建令牌")}
          </Button>
        </div>
      </Form>
      {create.data && (
        <>
          <Secret key={create.data.id} label={t("Token", "令牌")} value={create.data.token} />
          <p className="muted small">
            {t(
              "Copy it now: it is not shown again. Send it as ",
              "请立即复制，之后不再显示。请求头格式：",
            )}
            <code>Authorization: Bearer …</code>
          </p>
        </>
      )}
      <Loaded query={tokens}>
        {(rows) =>
          rows.length > 0 && (
            <Table
              rows={rows}
              rowKey={(token) => token.id}
              columns={[
                { title: t("Token", "令牌"), cell: (token) => token.name },
                { title: t("Created", "创建于"), cell: (token) => format.date(token.created_at) },
                {
                  title: "",
                  numeric: true,
                  cell: (token) => (
                    <ConfirmButton
                      small
                      kind="danger"
                      question={t(`Revoke “${token.name}”?`, `撤销“${token.name}”？`)}
                      detail={t(
                        "Scripts that use it will stop working.",
                        "使用该令牌的脚本将无法继续访问。",
                      )}
                      action={() => revoke(token.id)}
                    >
                      {t("Revoke", "撤销")}
                    </ConfirmButton>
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

export default function AccountPage() {
  return (
    <Page title={t("Your account", "我的账号")} lead={useUser().username}>
      <div className="columns">
        <Password />
        <Tokens />
      </div>
    </Page>
  );
}
