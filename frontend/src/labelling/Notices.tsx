import type { ReactNode } from "react";
import { Badge, Button, format, Notice, t } from "../ui";
import type { LabellingStore } from "./labellingStore";
import { isChanged, type ShownTask, type Task } from "./shownTask";

/** Why Enter will not simply save this sentence, with the other choice. */
export function TaskStatusNotice({ store, shown }: { store: LabellingStore; shown: ShownTask }) {
  const taken = shown.taken && shown.status !== "saved";
  if (taken ? shown.secondOpinion : shown.status !== "skipped") return null;
  return (
    <Notice tone={taken ? "warn" : undefined}>
      <div className="row">
        <span className="grow">
          {taken
            ? t(
                "Colleagues have finished this sentence meanwhile, or its import was undone, so it no longer needs you.",
                "这句话已由同事完成，或其导入已被撤销，不再需要您标注。",
              )
            : t(
                "You skipped this sentence. It stays skipped unless you change it.",
                "您跳过了这句话。不作修改则仍保持跳过。",
              )}
        </span>
        {taken && isChanged(shown) && (
          <Button small onClick={() => store.discardAndSkip()}>
            {t("Move on without saving", "不保存，继续")}
          </Button>
        )}
        <Button small onClick={() => store.resume()}>
          {taken ? t("Give a second opinion", "提供第二份意见") : t("Label it now", "现在标注")}
        </Button>
      </div>
    </Notice>
  );
}

/** Says that sentences were changed and left without saving. `children` are its buttons. */
export function UnsavedNotice({ count, children }: { count: number; children: ReactNode }) {
  if (count === 0) return null;
  return (
    <Notice tone="warn">
      <div className="row">
        <span className="grow">
          {t(
            count === 1
              ? "You changed a sentence and left it without saving."
              : `You changed ${count} sentences and left them without saving.`,
            `您修改了 ${count} 句话，但离开时没有保存。`,
          )}
        </span>
        {children}
      </div>
    </Notice>
  );
}

/** The person's own flags on a sentence, with the reviewers' replies. */
export function Flags({ flags }: Pick<Task, "flags">) {
  return flags.map(({ text, reply, answered_by, answered_at }, at) => (
    <Notice key={at}>
      <p className="prose">
        <Badge tone={answered_at ? "good" : undefined}>
          {answered_at ? t("Flag answered", "疑问已处理") : t("Flagged", "已提交审核员")}
        </Badge>{" "}
        {text}
      </p>
      {answered_at && (
        <p className="prose">
          <b>{answered_by}</b> {reply}{" "}
          <span className="muted small">{format.dateTime(answered_at)}</span>
        </p>
      )}
    </Notice>
  ));
}
