import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { api, ok } from "../api/client";
import { SaveStatus } from "../outbox/SaveStatus";
import { Button, ErrorNote, mayLeave, t } from "../ui";
import { switchLanguage } from "../ui/language";
import { PageBoundary } from "./PageBoundary";
import { startSession, useUser } from "./session";

function Brand() {
  return (
    <Link href="/" className="brand">
      <img src="/static/icon.svg" alt="" width={26} height={26} />
      朱批 <small>Zhupi</small>
    </Link>
  );
}

function LanguageButton() {
  return (
    <Button kind="quiet" small lang={t("zh-Hans", "en")} onClick={switchLanguage}>
      {t("中文", "English")}
    </Button>
  );
}

export function NavLink({ href, children }: { href: string; children: ReactNode }) {
  const [path] = useLocation();
  const here = path === href || path.startsWith(`${href}/`);
  return (
    <Link href={href} className="nav-link" aria-current={here ? "page" : undefined}>
      {children}
    </Link>
  );
}

/** The frame of every page after signing in. */
export function Shell({ nav, children }: { nav: ReactNode; children: ReactNode }) {
  const user = useUser();
  const [path, navigate] = useLocation();
  const signOut = useMutation({
    mutationFn: () => ok(api.DELETE("/api/session")),
    onSuccess() {
      navigate("/", { replace: true });
      startSession({ user: null, needs_admin: false });
    },
  });
  return (
    <div className="shell">
      <aside className="sidebar">
        <Brand />
        <nav>{nav}</nav>
        <footer>
          <ErrorNote error={signOut.error} />
          <SaveStatus quiet />
          <NavLink href="/account">{user.username}</NavLink>
          <div className="row spread">
            <LanguageButton />
            <Button kind="quiet" small onClick={() => mayLeave() && signOut.mutate()}>
              {t("Sign out", "退出")}
            </Button>
          </div>
        </footer>
      </aside>
      <main>
        <PageBoundary key={path}>{children}</PageBoundary>
      </main>
    </div>
  );
}

/** The frame of the pages before signing in. */
export function SignedOutShell({ children }: { children: ReactNode }) {
  return (
    <main className="signed-out">
      <div className="stack">
        <Brand />
        <div className="card stack">{children}</div>
        <div className="signed-out-note">
          <LanguageButton />
        </div>
      </div>
    </main>
  );
}
