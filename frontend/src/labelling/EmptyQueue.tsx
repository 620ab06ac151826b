import { useMutation } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { can, inProject, useProject } from "../app/project";
import { Button, Empty, ErrorNote, LinkButton, t } from "../ui";
import type { LabellingStore } from "./labellingStore";

type Reason = NonNullable<Schemas["Queue"]["empty"]>;

export function EmptyQueue({ store, reason }: { store: LabellingStore; reason: Reason }) {
  const project = useProject();
  const manager = can(project, "manager");
  const unskip = useMutation({
    mutationFn: () =>
      ok(api.DELETE("/api/projects/{project_id}/queue/skipped", inProject(project))),
    onSuccess: () => store.buffer.refill(),
  });
  const messages: Record<Reason, [string, string]> = {
    no_sentences: [
      t("There is no text to label yet", "还没有可标注的文本"),
      manager
        ? t(
            "Import some text, and its sentences will appear here.",
            "导入文本后，句子会出现在这里。",
          )
        : t(
            "Sentences will appear here once a manager imports some.",
            "负责人导入文本后，句子会出现在这里。",
          ),
    ],
    reserved: [
      t("All that is left is reserved by others", "剩余的句子都已被他人领取"),
      t(
        "What they leave untouched for half an hour comes back, and will appear here.",
        "超过半小时未处理的句子会被释放，并自动出现在这里。",
      ),
    ],
    skipped: [
      t("Only the sentences that you skipped are left", "只剩下您跳过的句子"),
      t(
        "Take another look at them, or leave them to the others.",
        "可以再看一遍，也可以留给其他人。",
      ),
    ],
    finished: [
      t("You have finished", "您已全部完成"),
      t(
        "No sentence is waiting for you. New ones will appear here.",
        "没有等待您标注的句子。有新句子时会自动出现在这里。",
      ),
    ],
  };
  const [title, next] = messages[reason];
  const action = (
    <>
      {reason !== "no_sentences" && (
        <Button onClick={() => store.back()}>{t("Go back", "上一句")}</Button>
      )}
      {reason === "skipped" && (
        <Button kind="primary" busy={unskip.isPending} onClick={() => unskip.mutate()}>
          {t("Show skipped sentences", "查看跳过的句子")}
        </Button>
      )}
      {manager && (reason === "no_sentences" || reason === "finished") && (
        <LinkButton kind="primary" href={`/projects/${project.id}/import`}>
          {t("Import text", "导入文本")}
        </LinkButton>
      )}
    </>
  );
  return (
    <Empty title={title} action={action}>
      {next}
      <ErrorNote error={unskip.error} />
    </Empty>
  );
}
