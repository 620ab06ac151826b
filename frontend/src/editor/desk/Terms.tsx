import { useQuery } from "@tanstack/react-query";
import { memo, useEffect, useMemo, useState } from "react";
import { api, ok } from "../../api/client";
import { useProject } from "../../app/project";
import { format, LabelChip, t } from "../../ui";
import { current, type Draft, isSuggestion, selection } from "../draft";
import { lookOf } from "../labels";
import { isDoubtful, origin } from "../Marks";
import { Text } from "../text";
import type { Task } from "./sheet";

const LONGEST_TERM = 100;
const ROWS = 16;

function History({ sentence_id, term }: { sentence_id: number; term: string }) {
  const project = useProject();
  const project_id = project.id;
  // A selection that is still growing is not worth a request.
  const [settled, setSettled] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setSettled(term), 150);
    return () => clearTimeout(timer);
  }, [term]);
  const { data, error } = useQuery({
    queryKey: ["project", project_id, "term-history", sentence_id, term],
    queryFn: () =>
      ok(
        api.GET("/api/projects/{project_id}/sentences/{sentence_id}/term-history", {
          params: { path: { project_id, sentence_id }, query: { term } },
        }),
      ),
    enabled: settled === term,
  });
  return (
    <>
      <span>
        {t(
          <>
            “<b>{term}</b>” before:
          </>,
          <>
            “<b>{term}</b>”以往标为：
          </>,
        )}
      </span>
      {data?.length === 0 && t("never labelled", "从未标注过")}
      {error && t("not known", "暂时无法查询")}
      {data?.map(({ label, count }) => (
        <span key={label}>
          <LabelChip label={lookOf(project, label)} /> ×{format.number(count)}
        </span>
      ))}
    </>
  );
}

/** How the term at the cursor was labelled before, and where each suggestion came from. */
export const Terms = memo(function Terms({ task, draft }: { task: Task; draft: Draft }) {
  const project = useProject();
  const text = useMemo(() => new Text(task.text), [task.text]);
  if (!task.assisted) {
    return (
      <section className="desk-panel">
        <h3>{t("On your own", "独立标注")}</h3>
        <p className="muted small">
          {t(
            "This sentence has no suggestions or history, so that the model can be scored fairly against your judgement.",
            "这句话不提供建议和历史记录，以便用您的独立判断公正地评估模型。",
          )}
        </p>
      </section>
    );
  }
  const selected = selection(draft);
  const focus = selected ? text.trim(selected) : current(draft);
  const suggestions = draft.marks.filter(isSuggestion);
  // A long record lists those around the cursor.
  const from = Math.max(0, suggestions.filter(({ end }) => end < draft.cursor).length - ROWS / 2);
  return (
    <section className="desk-panel">
      <h3>{t("Term history and suggestions", "术语历史与建议")}</h3>
      <div className="desk-history row muted small">
        {focus && focus.end - focus.start <= LONGEST_TERM ? (
          <History sentence_id={task.id} term={text.slice(focus.start, focus.end)} />
        ) : (
          t("Select a term to see how it was labelled before.", "选中术语，可查看它以往的标注。")
        )}
      </div>
      <ul className="desk-scroll desk-suggestions small">
        {suggestions.slice(from, from + ROWS).map((mark) => (
          <li key={mark.start} aria-current={mark === focus}>
            <span>{text.slice(mark.start, mark.end)}</span>
            <LabelChip label={lookOf(project, mark.label)} />
            <span className={isDoubtful(mark) ? "badge warn" : "muted"}>{origin(mark)}</span>
          </li>
        ))}
      </ul>
    </section>
  );
});
