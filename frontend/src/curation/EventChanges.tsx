import type { Schemas } from "../api/client";
import { labelName, t } from "../ui";
import type { DisplayLabel } from "../ui/labels";

type Change = Schemas["HistoryChange"];

interface Props {
  text: string;
  changes: Change[];
  labels: readonly DisplayLabel[];
}

/** What a revision, a decision or a fix removed, and what it marked. */
export function EventChanges({ text, changes, labels }: Props) {
  const characters = Array.from(text);
  const wordsOf = (span: Change["span"]) => span && characters.slice(span.start, span.end).join("");
  const nameOf = (id: number | null | undefined) =>
    id == null ? undefined : labelName(labels.find((label) => label.id === id));
  const said = ({ kind, span, label, code }: Change) =>
    kind === "relation" ? `${nameOf(label)} →` : (code ?? nameOf(label ?? span?.label));
  const subject = ({ kind, span }: Change) =>
    kind === "category" ? t("Category", "类别") : wordsOf(span);
  const lines = [
    [t("Removed:", "删除："), changes.filter((change) => !change.adds)],
    [t("Marked:", "标注："), changes.filter((change) => change.adds)],
  ] as const;
  return lines.map(
    ([title, own]) =>
      own.length > 0 && (
        <p key={title} className="event-changes">
          <span className="muted small">{title}</span>
          {own.map((change, at) => (
            <span key={at} lang="zh-Hans">
              {subject(change)} <small className="muted">{said(change)}</small>{" "}
              {wordsOf(change.tail)}
            </span>
          ))}
        </p>
      ),
  );
}
