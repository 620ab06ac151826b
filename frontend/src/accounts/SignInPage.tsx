import { useMutation } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { SignedOutShell } from "../app/Shell";
import { startSession } from "../app/session";
import { Button, Form, TextField, t, useTitle } from "../ui";

export function SignInForm() {
  const signIn = useMutation({
    mutationFn: (body: Schemas["SignInRequest"]) => ok(api.POST("/api/session", { body })),
    onSuccess: startSession,
  });
  return (
    <Form
      error={signIn.error}
      onSubmit={(value) =>
        signIn.mutate({ username: value("username"), password: value("password") })
      }
    >
      <TextField
        label={t("Name", "用户名")}
        name="username"
        autoComplete="username"
        required
        autoFocus
      />
      <TextField
        label={t("Password", "密码")}
        name="password"
        type="password"
        autoComplete="current-password"
        required
      />
      <Button type="submit" kind="primary" busy={signIn.isPending}>
        {t("Sign in", "登录")}
      </Button>
    </Form>
  );
}

export function SignInPage({ needsAdmin }: { needsAdmin: boolean }) {
  const title = needsAdmin ? t("Welcome", "欢迎") : t("Sign in", "登录");
  useTitle(title);
  return (
    <SignedOutShell>
      <h1>{title}</h1>
      {needsAdmin ? (
        <p>
          {t(
            "This site has no admin yet. Open the one-time link that was printed in the window where you started it.",
            "本站还没有管理员。请打开启动窗口中显示的一次性链接。",
          )}
        </p>
      ) : (
        <>
          <SignInForm />
          <p className="muted small">
            {t(
              "No account, or forgot your password? Ask your admin for a link.",
              "没有账号或忘记密码？请向管理员索取链接。",
            )}
          </p>
        </>
      )}
    </SignedOutShell>
  );
}
