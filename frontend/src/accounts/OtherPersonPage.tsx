import type { Schemas } from "../api/client";
import { SignedOutShell } from "../app/Shell";
import { Button, t, useTitle } from "../ui";
import { SignInForm } from "./SignInPage";

/** Stands in for a window's pages once someone else has signed in from another window. */
export function OtherPersonPage({ user: { username } }: { user: Schemas["User"] }) {
  const title = t("Someone else has signed in", "其他人已登录");
  useTitle(title);
  return (
    <SignedOutShell>
      <h1>{title}</h1>
      <p>
        {t(
          `This browser is now signed in as ${username}. To go on with your own work, sign in again. Your unsent saves wait for you.`,
          `此浏览器当前登录的是 ${username}。如需继续您自己的工作，请重新登录；尚未发送的标注会为您保留。`,
        )}
      </p>
      <SignInForm />
      <Button onClick={() => location.assign("/")}>
        {t(`Continue as ${username}`, `以 ${username} 的身份继续`)}
      </Button>
    </SignedOutShell>
  );
}
