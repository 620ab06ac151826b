import { useProject } from "../app/project";
import { Badge, LabelChip, labelName, t } from "../ui";
import type { ParsedCommand } from "./commandLine";
import * as edit from "./draft";
import { displayLabel, type LabelSet } from "./labels";
import { pickedRelation, spanById } from "./relationEdits";
import { describeSuggestion, isSuggestion } from "./suggestions";
import type { Text } from "./text";

interface Props {
  text: Text;
  draft: edit.Draft;
  preview: ParsedCommand | undefined;
  hasUnseen: boolean;
  /** Whether the project has labels for spans. */
  hasSpans: boolean;
}

const PROBLEMS = {
  syntax: t("Type a count, then a key, as in 2a3b.", "先输入字数，再输入快捷键，如 2a3b。"),
  range: t("That goes beyond the text.", "超出了文本范围。"),
};

const REFUSALS = {
  spansFixed: t("The spans are fixed in this pass.", "本轮片段已锁定，不能修改。"),
  noSpan: t("Pick a span first, with Tab or a click.", "请先用 Tab 或鼠标选中一个标注。"),
  takesNoCode: t("This label takes no codes.", "此标签不使用编码。"),
  noTarget: t("No span here can be related to this one.", "本句中没有可与它建立关系的标注。"),
  doesNotJoin: t(
    "No relation fits those two. Pick another.",
    "这两个标注之间没有适用的关系，请另选。",
  ),
  noOtherRelation: t("No other relation fits those two.", "这两个标注之间没有其他适用的关系。"),
};

function describeNotice(project: LabelSet, notice: edit.DraftNotice) {
  const name = (id: number) => labelName(displayLabel(project, id));
  if (notice.kind === "doesNotApply") {
    const value = name(notice.label);
    return t(`“${value}” does not apply to this label.`, `“${value}”不适用于此标签。`);
  }
  if (notice.kind !== "lost") return REFUSALS[notice.kind];
  const all = [...notice.labels.map(name), ...notice.codes];
  const counted = [...new Set(all)].map((item) => {
    const count = all.filter((other) => other === item).length;
    return count > 1 ? `${item} ×${count}` : item;
  });
  return t(
    `Also removed: ${counted.join(", ")}. Ctrl+Z undoes it.`,
    `同时删除了：${counted.join("、")}。按 Ctrl+Z 可撤销。`,
  );
}

/** Says what the next key will do. */
export function StatusLine({ text, draft, preview, hasUnseen, hasSpans }: Props) {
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
  const { notice, relating, rules } = draft;
  if (notice)
    return (
      <span className="editor-notice">
        <Badge tone="warn">{describeNotice(project, notice)}</Badge>
      </span>
    );
  const term = (id: number) => {
    const span = spanById(draft.markup, id);
    return span && <b className="editor-term">{text.slice(span.start, span.end)}</b>;
  };
  if (relating) {
    return (
      <>
        {term(relating.from)} →{" "}
        {relating.to === undefined
          ? t("Press the other span's key, or click it.", "请按另一个标注上的键，或点击它。")
          : t("Press the relation's number, or click it.", "请按关系的序号，或点击它。")}
      </>
    );
  }
  const relation = pickedRelation(draft);
  if (relation) {
    return (
      <>
        {term(relation.head)} → {term(relation.tail)} {chip(relation.label)}
        {t("q removes it, = changes it.", "按 q 删除，按 = 更改。")}
      </>
    );
  }
  if (draft.relation) return t("The relation is removed.", "关系已删除。");
  const drawsSpans = hasSpans && !rules.spansFixed;
  if (drawsSpans && edit.selection(draft))
    return t("Now press a label's key.", "请按标签的快捷键。");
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
        {term(span.id)}
        {chip(span.label)}
        {isSuggestion(span) && describeSuggestion(span)}
      </>
    );
  }
  if (hasUnseen) return null; // the editor says what Enter does then
  if (!hasSpans) return t("Press a category's key, then Enter.", "按类别的快捷键，再按 Enter。");
  if (rules.spansFixed) return t("Tab goes from span to span.", "按 Tab 逐个选中标注。");
  return draft.markup.spans.some(isSuggestion)
    ? t("Dashed spans are suggestions. Enter accepts them.", "虚线为建议，按 Enter 即全部接受。")
    : t("Select text, then press a label's key.", "选中文字，再按标签的快捷键。");
}
