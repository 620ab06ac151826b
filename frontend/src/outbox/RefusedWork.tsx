import { useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { api, ok } from "../api/client";
import { inProject } from "../app/project";
import { displayLabel } from "../editor/labels";
import { labelsIn, type Markup } from "../markup";
import { useStore } from "../state/store";
import { Button, Card, ConfirmButton, Highlighted, t } from "../ui";
import {
  isNotFound,
  isRetryable,
  needsCorrecting,
  type Outbox,
  type OutboxEntry,
  type Refusal,
} from "./outbox";
import "./outbox.css";

const NOTHING: Markup = { spans: [] };

function explain(refusal: Refusal, projectError: Error | null) {
  if (isNotFound(projectError)) {
    return `${projectError.message} ${t(
      "Your work is kept on this computer, and can be sent if a manager adds you again.",
      "您的工作已暂存在本机，负责人重新添加您之后即可发送。",
    )}`;
  }
  if (refusal.status === 404)
    return t("This sentence has been removed from the project.", "这句话已从项目中移除。");
  if (!isRetryable(refusal)) return refusal.detail;
  return `${refusal.detail} ${t(
    "It is kept on this computer and sent again from time to time. Your other work is not held up.",
    "这份工作已暂存在本机，会定时重新发送，不影响您的其他工作。",
  )}`;
}

function RefusedEntry({
  outbox,
  entry,
  refusal,
  onOpen,
}: {
  outbox: Outbox;
  entry: OutboxEntry;
  refusal: Refusal;
  onOpen?: () => void;
}) {
  const [, navigate] = useLocation();
  // The entry may be for any of the person's projects, or one that they have left.
  const { data: project, error } = useQuery({
    queryKey: ["project", entry.project],
    queryFn: () => ok(api.GET("/api/projects/{project_id}", inProject({ id: entry.project }))),
  });
  const version = (title: string, markup: Markup) => (
    <div className="grow">
      <h3 className="muted">{title}</h3>
      <Highlighted
        text={entry.text}
        spans={markup.spans}
        relations={markup.relations}
        categories={markup.categories}
        labels={labelsIn(markup).map((id) => ({
          ...(project ? displayLabel(project, id) : { name: "" }),
          id,
        }))}
      />
    </div>
  );
  const { spans: saved, taken } = refusal;
  const again = taken
    ? t("Send as a second opinion", "作为第二份意见提交")
    : t("Try again", "重试");
  function correct() {
    onOpen?.();
    if (!outbox.openInEditor(entry))
      navigate(`/projects/${entry.project}/label?sentence=${entry.sentence}`);
  }
  return (
    <Card
      title={t("This work is not saved yet", "这份工作尚未保存")}
      lead={explain(refusal, error)}
    >
      <div className="row">
        {entry.kind === "flag"
          ? version(t(`Your flag: ${entry.body.text}`, `您的疑问：${entry.body.text}`), NOTHING)
          : version(t("From here", "本次的版本"), outbox.lastSave(entry.sentence)?.body ?? NOTHING)}
        {needsCorrecting(entry) && (
          <Button kind="primary" onClick={correct}>
            {t("Correct it", "打开修改")}
          </Button>
        )}
        <Button onClick={() => outbox.resend(entry)}>
          {saved ? t("Keep this version", "保留本次版本") : again}
        </Button>
        {taken && <Button onClick={() => outbox.discard(entry)}>{t("Drop it", "不再提交")}</Button>}
        {!saved && !taken && (
          <ConfirmButton
            kind="danger"
            question={t("Discard this work?", "放弃这份工作？")}
            detail={t("It cannot be brought back.", "放弃后无法恢复。")}
            action={async () => outbox.discard(entry)}
          >
            {t("Discard", "放弃")}
          </ConfirmButton>
        )}
      </div>
      {saved && (
        <div className="row">
          {version(t("Saved before", "先前保存的版本"), { ...refusal, spans: saved })}
          <Button onClick={() => outbox.discard(entry)}>
            {t("Keep the saved version", "保留先前版本")}
          </Button>
        </div>
      )}
    </Card>
  );
}

/** Work that the server did not take, one piece at a time, with the person's choices. */
export function RefusedWork({ outbox, onOpen }: { outbox: Outbox; onOpen?: () => void }) {
  const refused = useStore(outbox).entries.filter(({ refusal }) => refusal);
  // An entry that may never go through must not hide those that only need the person's choice.
  const entry = refused.find(({ refusal }) => refusal?.spans || refusal?.taken) ?? refused[0];
  if (!entry?.refusal) return null;
  return (
    <div className="refusal" role="alert">
      <RefusedEntry
        key={entry.key}
        outbox={outbox}
        entry={entry}
        refusal={entry.refusal}
        onOpen={onOpen}
      />
    </div>
  );
}
