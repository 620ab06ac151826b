import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, ok, type Schemas } from "../api/client";
import { roleNames } from "../app/project";
import { SignedOutShell } from "../app/Shell";
import { startSession } from "../app/session";
import { Button, ErrorNote, Form, LinkButton, Loading, TextField, t, useTitle } from "../ui";
import { NewPassword } from "./NewPassword";
import { SignInForm } from "./SignInPage";

interface Props {
  secret: string;
  user: Schemas["User"] | null;
}

function heading({ project, username }: Schemas["LinkPurpose"]) {
  if (project) return t(`Join ${project}`, `加入“${project}”`);
  if (username) return t(`A new password for ${username}`, `为 ${username} 设置新密码`);
  return t("Create the admin's account", "创建管理员账号");
}

/** A one-time link: the first admin's, an invitation, or a password reset. */
export default function JoinPage({ secret, user }: Props) {
  useTitle(t("Welcome", "欢迎"));
  const [, navigate] = useLocation();
  const [hasAccount, setHasAccount] = useState(user !== null);
  const params = { path: { secret } };
  const { data: link, error } = useQuery({
    queryKey: ["join", secret],
    queryFn: () => ok(api.GET("/api/join/{secret}", { params })),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const join = useMutation({
    mutationFn: (body: Schemas["JoinRequest"]) =>
      ok(api.POST("/api/join/{secret}", { params, body })),
    onSuccess(session) {
      navigate(link?.project_id ? `/projects/${link.project_id}` : "/projects", { replace: true });
      startSession(session);
    },
  });
  if (error) {
    return (
      <SignedOutShell>
        <ErrorNote error={error} />
        <LinkButton href="/">{t("Go to the site", "进入站点")}</LinkButton>
      </SignedOutShell>
    );
  }
  if (!link) return <Loading />;

  const role = roleNames[link.role ?? ""];
  const existing = role && hasAccount;
  return (
    <SignedOutShell>
      <h1>{heading(link)}</h1>
      {role && (
        <p className="muted">{t(`You are invited. Your role: ${role}.`, `您受邀担任${role}。`)}</p>
      )}
      {existing ? (
        user ? (
          <Form error={join.error} onSubmit={() => join.mutate({})}>
            <Button type="submit" kind="primary" busy={join.isPending}>
              {t(`Join as ${user.username}`, `以 ${user.username} 的身份加入`)}
            </Button>
          </Form>
        ) : (
          <SignInForm />
        )
      ) : (
        <Form
          error={join.error}
          onSubmit={(value) =>
            join.mutate({ username: value("username") || undefined, password: value("password") })
          }
        >
          {!link.username && (
            <TextField
              label={t("Name", "用户名")}
              name="username"
              autoComplete="username"
              required
              autoFocus
            />
          )}
          <NewPassword label={t("Password", "密码")} />
          <Button type="submit" kind="primary" busy={join.isPending}>
            {link.username ? t("Set password", "设置密码") : t("Create account", "创建账号")}
          </Button>
        </Form>
      )}
      {role && (
        <Button kind="quiet" onClick={() => setHasAccount(!hasAccount)}>
          {hasAccount
            ? t("I need a new account", "我需要新账号")
            : t("I already have an account", "我已有账号")}
        </Button>
      )}
    </SignedOutShell>
  );
}
