import type { Schemas } from "../api/client";
import { Badge, format, t } from "../ui";

/** A comment or a flag, with the reviewer's reply. */
export function CaseComment({
  by,
  ...flag
}: Schemas["OwnFlag"] & { by: string; is_flag: boolean }) {
  return (
    <div>
      <p className="prose">
        {flag.is_flag && <Badge tone="warn">{t("Flagged", "已标记")}</Badge>}
        {flag.answered_at && <Badge tone="good">{t("Answered", "已答复")}</Badge>} <b>{by}</b>{" "}
        {flag.text} <span className="muted small">{format.dateTime(flag.created_at)}</span>
      </p>
      <Reply {...flag} />
    </div>
  );
}

type ReplyProps = Partial<Pick<Schemas["OwnFlag"], "reply" | "answered_by" | "answered_at">>;

export function Reply({ reply, answered_by, answered_at }: ReplyProps) {
  return (
    answered_at && (
      <p className="prose">
        <span className="muted" aria-hidden>
          ↳{" "}
        </span>
        <b>{answered_by}</b>{" "}
        {reply || <span className="muted">{t("closed it, with no reply", "已处理，未留言")}</span>}{" "}
        <span className="muted small">{format.dateTime(answered_at)}</span>
      </p>
    )
  );
}
