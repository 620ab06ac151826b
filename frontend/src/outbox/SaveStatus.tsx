import { useState } from "react";
import { useStore } from "../state/store";
import { Badge, Dialog, t } from "../ui";
import { useOutbox } from "./OutboxProvider";
import { RefusedWork } from "./RefusedWork";

/** Opens the refused work on any page, since its own project may be closed to the person. */
function RefusedBadge({ count }: { count: number }) {
  const outbox = useOutbox();
  const [open, setOpen] = useState(false);
  const title = t(`${count} not saved`, `${count} 条未能保存`);
  return (
    <>
      <button type="button" className="badge bad" onClick={() => setOpen(true)}>
        {title}
      </button>
      {open && (
        <Dialog title={title} wide onClose={() => setOpen(false)}>
          <RefusedWork outbox={outbox} onOpen={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}

interface StatusProps {
  /** Show nothing unless work is refused or waits offline. */
  quiet?: boolean;
  /** The open sentence has changes that Enter will save. */
  edited?: boolean;
  /** How many sentences are changed and not saved. */
  unsaved?: number;
}

/** Whether the person's work is saved. */
export function SaveStatus({ quiet, edited, unsaved }: StatusProps) {
  const { entries, offline } = useStore(useOutbox());
  const count = entries.length;
  const refused = entries.filter(({ refusal }) => refusal).length;
  if (refused) return <RefusedBadge count={refused} />;
  if (offline && count) {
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
  if (unsaved)
    return (
      <Badge tone="warn">{t(`${unsaved} changed, not saved`, `${unsaved} 句已修改，未保存`)}</Badge>
    );
  return count ? (
    <Badge>{t("Saving…", "保存中…")}</Badge>
  ) : (
    <Badge tone="good">{t("✓ All saved", "✓ 已全部保存")}</Badge>
  );
}
