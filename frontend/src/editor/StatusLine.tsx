import { useProject } from "../app/project";
import { LabelChip, t } from "../ui";
import type { ParsedCommand } from "./commandLine";
import * as edit from "./draft";
import { displayLabel } from "./labels";
import { describeSuggestion, isSuggestion } from "./suggestions";
import type { Text } from "./text";

interface Props {
  text: Text;
  draft: edit.Draft;
  preview: ParsedCommand | undefined;
  hasUnseen: boolean;
}

const PROBLEMS = {
  syntax: t("Type a count, then a key, as in 2a3b.", "先输入字数，再输入快捷键，如 2a3b。"),
  range: t("That goes beyond the text.", "超出了文本范围。"),
};

/** Says what the next key will do. */
export function StatusLine({ text, draft, preview, hasUnseen }: Props) {
  const project = useProject();
  const chip = (id: number) => <LabelChip label={displayLabel(project, id)} />;
  if (preview) {
    return (
      <>
        <code className="editor-command">{draft.command}</code>
        {preview.problem ? (
          <span className="field-error">{PROBLEMS[preview.problem]}</span>
        ) : (
          t("Enter applies it. Esc cancels.", "Enter 执行，Esc 取消。")
        )}
      </>
    );
  }
  if (edit.selection(draft)) return t("Now press a label's key.", "请按标签的快捷键。");
  if (draft.pendingLabel !== null) {
    return (
      <>
        {chip(draft.pendingLabel)}
        {t("Now drag over the text. Esc cancels.", "请拖选文字，Esc 取消。")}
      </>
    );
  }
  const span = edit.currentSpan(draft);
  if (span) {
    return (
      <>
        <b className="editor-term">{text.slice(span.start, span.end)}</b>
        {chip(span.label)}
        {isSuggestion(span) && describeSuggestion(span)}
      </>
    );
  }
  if (hasUnseen) return null; // the editor says what Enter does then
  return draft.markup.spans.some(isSuggestion)
    ? t("Dashed spans are suggestions. Enter accepts them.", "虚线为建议，按 Enter 即全部接受。")
    : t("Select text, then press a label's key.", "选中文字，再按标签的快捷键。");
}
