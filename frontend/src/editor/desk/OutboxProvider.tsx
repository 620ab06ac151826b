import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { useUser } from "../../app/session";
import { Badge, t } from "../../ui";
import { Outbox } from "./outbox";
import { useStore } from "./store";

const OutboxContext = createContext<Outbox | null>(null);

export const useOutbox = () => use(OutboxContext) as Outbox;

/** Sends the signed-in person's unsent work, whichever page is open. */
export function OutboxProvider({ children }: { children: ReactNode }) {
  const user = useUser();
  const [outbox] = useState(() => new Outbox(user));
  useEffect(() => outbox.start(), [outbox]);
  return <OutboxContext value={outbox}>{children}</OutboxContext>;
}

/** Whether the person's work is saved. When `quiet`, it speaks only of trouble. */
export function SaveStatus({ quiet, edited }: { quiet?: boolean; edited?: boolean }) {
  const { letters, stalled } = useStore(useOutbox());
  const count = letters.length;
  const refused = letters.filter(({ refusal }) => refusal).length;
  if (refused)
    return <Badge tone="bad">{t(`${refused} not saved`, `${refused} 条未能保存`)}</Badge>;
  if (stalled && count) {
    return (
      <Badge tone="warn">
        {quiet
          ? t(`${count} to send`, `${count} 条待发送`)
          : t(`Offline: ${count} kept on this computer`, `连接中断：${count} 条已暂存在本机`)}
      </Badge>
    );
  }
  if (quiet) return null;
  if (edited) return <Badge>{t("Enter saves this sentence", "本句按 Enter 保存")}</Badge>;
  return count ? (
    <Badge>{t("Saving…", "保存中…")}</Badge>
  ) : (
    <Badge tone="good">{t("✓ All saved", "✓ 已全部保存")}</Badge>
  );
}
