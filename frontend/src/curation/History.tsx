import type { Schemas } from "../api/client";
import { allLabels, useProject } from "../app/project";
import { Reply } from "../review/CaseComment";
import { Badge, format, Highlighted, t } from "../ui";
import { EventChanges } from "./EventChanges";

type Sentence = Schemas["SentenceHistory"];
type Event = Schemas["HistoryEvent"];

const KINDS: Record<Event["kind"], string> = {
  import: t("imported labels", "导入的标注"),
  save: t("labelled it", "标注"),
  check: t("answered it as a check", "作答（质检题）"),
  decision: t("decided", "裁定"),
  fix: t("fixed it in bulk", "批量修正"),
  comment: t("commented", "评论"),
  flag: t("flagged it", "标记待查"),
};

function eventDetails({ kind, round, guidelines_version: version, seconds, suggested }: Event) {
  if (kind === "fix") return t("all else stayed as it was", "其他标注保持不变");
  if (kind !== "save" && kind !== "check") return "";
  return [
    t(`round ${round}`, `第 ${round} 轮`),
    t(`guidelines ${version}`, `规范第 ${version} 版`),
    seconds != null && format.duration(seconds),
    !suggested?.length && t("unassisted", "无辅助"),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function History({ sentence: { text, events, retired_labels } }: { sentence: Sentence }) {
  const gone = t(" (retired)", "（已停用）");
  const labels = [
    ...allLabels(useProject()),
    ...retired_labels.map((label) => ({
      ...label,
      name_en: label.name_en + gone,
      name_zh: label.name_zh + gone,
    })),
  ];
  if (events.length === 0) {
    return <p className="muted">{t("Nobody has worked on it yet.", "尚无人处理。")}</p>;
  }
  return (
    <ol className="history">
      {events.map((event, at) => (
        <li key={at} className="stack tight" data-standing={event.standing}>
          <div className="row">
            <span>
              <b>{event.author}</b>{" "}
              {event.in_pass ? t("completed it in a pass", "补标") : KINDS[event.kind]}
            </span>
            {event.standing === "replaced" && <Badge>{t("Replaced", "已被取代")}</Badge>}
            {event.standing === "undone" && <Badge>{t("Undone", "已撤销")}</Badge>}
            <span className="grow muted small">{eventDetails(event)}</span>
            <time className="muted small" dateTime={event.created_at}>
              {format.dateTime(event.created_at)}
            </time>
          </div>
          {event.spans && (event.kind !== "fix" || event.spans.length > 0) && (
            <p>
              <Highlighted
                text={text}
                spans={event.spans}
                relations={event.relations}
                categories={event.categories}
                labels={labels}
              />
            </p>
          )}
          {event.changes && <EventChanges text={text} changes={event.changes} labels={labels} />}
          {event.comment && <p className="prose">{event.comment}</p>}
          <Reply {...event} />
          {event.suggested && event.suggested.length > 0 && (
            <details>
              <summary className="muted small">{t("What was suggested", "当时的建议")}</summary>
              <Highlighted text={text} spans={event.suggested} labels={labels} suggested />
            </details>
          )}
        </li>
      ))}
    </ol>
  );
}
