import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { t } from "./language";

export type Tone = "good" | "warn" | "bad";

interface Toned {
  tone?: Tone;
  children: ReactNode;
}

export function Notice({ tone, children }: Toned) {
  return (
    <div className={`notice ${tone ?? ""}`} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Badge({ tone, children }: Toned) {
  return <span className={`badge ${tone ?? ""}`}>{children}</span>;
}

/** Draws nothing when there is no error. */
export function ErrorNote({ error, retry }: { error?: Error | null; retry?: () => void }) {
  if (!error) return null;
  return (
    <Notice tone="bad">
      <div className="row">
        <span className="grow prose">{error.message}</span>
        {retry && (
          <Button small onClick={() => retry()}>
            {t("Try again", "重试")}
          </Button>
        )}
      </div>
    </Notice>
  );
}

/** An empty page says what to do next, in `children`, and offers it in `action`. */
export function Empty(props: { title: string; children?: ReactNode; action?: ReactNode }) {
  return (
    <div className="empty stack">
      <h2>{props.title}</h2>
      {props.children && <div className="muted">{props.children}</div>}
      {props.action && <div className="row">{props.action}</div>}
    </div>
  );
}

export function Loading() {
  return <p className="loading">{t("Loading…", "加载中…")}</p>;
}

/** Draws a query's data, or its wait or failure. */
export function Loaded<T>(props: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  const { data, error, refetch } = props.query;
  if (data !== undefined) return props.children(data);
  return error ? <ErrorNote error={error} retry={refetch} /> : <Loading />;
}
