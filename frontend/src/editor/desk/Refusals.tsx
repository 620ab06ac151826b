import { useProject } from "../../app/project";
import { Button, Card, ConfirmButton, Highlighted, t } from "../../ui";
import type { Desk } from "./desk";
import { useOutbox } from "./OutboxProvider";
import { useStore } from "./store";

/** Work that the server refused, one piece at a time, with the person's choices. */
export function Refusals({ desk }: { desk: Desk }) {
  const project = useProject();
  const outbox = useOutbox();
  const letter = useStore(outbox).letters.find(({ refusal }) => refusal);
  if (!letter?.refusal) return null;
  const { detail, spans: saved, save_id = null } = letter.refusal;
  const mine = letter.kind === "save" ? letter.body.spans : [];
  const version = (title: string, spans: typeof mine) => (
    <div className="grow">
      <h3 className="muted">{title}</h3>
      <Highlighted text={letter.text} spans={spans} labels={project.labels} />
    </div>
  );
  return (
    <div className="refusal" role="alert">
      <Card title={t("This work is not saved yet", "这份工作尚未保存")} lead={detail}>
        <div className="row">
          {version(t("From here", "本次的版本"), mine)}
          <Button onClick={() => outbox.insist(letter)}>
            {saved ? t("Keep this version", "保留本次版本") : t("Try again", "重试")}
          </Button>
          {!saved && (
            <ConfirmButton
              kind="danger"
              question={t("Discard this work?", "放弃这份工作？")}
              detail={t("It cannot be brought back.", "放弃后无法恢复。")}
              action={async () => outbox.discard(letter)}
            >
              {t("Discard", "放弃")}
            </ConfirmButton>
          )}
        </div>
        {saved && (
          <div className="row">
            {version(t("Saved before", "先前保存的版本"), saved)}
            <Button
              onClick={() => {
                outbox.discard(letter);
                desk.adopt(letter.sentence, { spans: saved, save_id });
              }}
            >
              {t("Keep the saved version", "保留先前版本")}
            </Button>
          </div>
        )}
      </Card>
    </div>
  );
}
