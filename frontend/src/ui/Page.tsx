import { type ReactNode, useEffect } from "react";
import { t } from "./language";

interface Props {
  title?: string;
  /** One plain sentence under the title. */
  lead?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · ${t("Zhupi", "朱批")}`;
  }, [title]);
}

export function Page({ title, lead, actions, children }: Props & { title: string }) {
  useTitle(title);
  return (
    <div className="page stack">
      <header className="row">
        <div className="grow">
          <h1>{title}</h1>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions}
      </header>
      {children}
    </div>
  );
}

export function Card({ title, lead, actions, children }: Props) {
  return (
    <section className="card stack">
      {(title || actions) && (
        <header className="row">
          <div className="grow">
            {title && <h2>{title}</h2>}
            {lead && <p className="muted small">{lead}</p>}
          </div>
          {actions}
        </header>
      )}
      {children}
    </section>
  );
}
