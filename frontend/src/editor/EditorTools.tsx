import { Button, t } from "../ui";
import * as edit from "./draft";
import { pickedRelation, removeRelation } from "./relationEdits";
import { isSuggestion } from "./suggestions";
import type { Text } from "./text";

interface Props {
  text: Text;
  draft: edit.Draft;
  /** Whether the project has labels for spans. */
  hasSpans: boolean;
  onChange: (draft: edit.Draft) => void;
}

/** The buttons under the text, which do what the editor's keys do. */
export function EditorTools({ text, draft, hasSpans, onChange }: Props) {
  const { spansFixed, codes } = draft.rules;
  const current = edit.currentSpan(draft);
  const relation = pickedRelation(draft);
  const removable = draft.relation ? relation : !spansFixed && (current ?? edit.selection(draft));
  const tool = (
    title: string,
    key: string,
    enabled: unknown,
    act: () => edit.Draft,
    repeats?: true,
  ) => (
    <Button
      kind="quiet"
      small
      title={key}
      data-repeats={repeats}
      disabled={!enabled}
      onClick={() => onChange(act())}
    >
      {title}
    </Button>
  );
  const remove = () => (relation ? removeRelation(draft, relation) : edit.remove(draft));
  const suggested = current && isSuggestion(current);
  return (
    <>
      {hasSpans && tool(t("Remove", "删除"), "q", removable, remove)}
      {hasSpans &&
        !spansFixed &&
        tool(t("Confirm", "确认"), "y", suggested, () => edit.confirm(draft), true)}
      {hasSpans &&
        (!spansFixed || codes) &&
        tool(t("Label all", "同词全标"), "=", current && !relation, () =>
          edit.labelAll(draft, text),
        )}
      {tool(t("Undo", "撤销"), "Ctrl+Z", draft.undoStack.length, () => edit.undo(draft), true)}
      {tool(t("Redo", "重做"), "Ctrl+Y", draft.redoStack.length, () => edit.redo(draft), true)}
    </>
  );
}
