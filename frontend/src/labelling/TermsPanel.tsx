import { useQuery } from "@tanstack/react-query";
import { memo, useEffect, useMemo, useState } from "react";
import { api, ok } from "../api/client";
import { useProject } from "../app/project";
import { currentSpan, type Draft, selection } from "../editor/draft";
import { displayLabel } from "../editor/labels";
import { describeSuggestion, isDoubtful, isSuggestion } from "../editor/suggestions";
import { Text } from "../editor/text";
import { format, LabelChip, t } from "../ui";
import type { Task } from "./shownTask";

const LONGEST_TERM = 100;
const ROWS = 16;

function TermHistory({ sentence_id, term }: { sentence_id: number; term: string }) {
  const project = useProject();
  const project_id = project.id;
  // A selection that is still growing is not worth a request.
  const [debounced, setDebounced] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setDebounced(term), 150);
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
    enabled: debounced === term,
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
          <LabelChip label={displayLabel(project, label)} /> ×{format.number(count)}
        </span>
      ))}
    </>
  );
}

/** How the term at the cursor was labelled before, and where each suggestion came from. */
export const TermsPanel = memo(function TermsPanel({ task, draft }: { task: Task; draft: Draft }) {
  const project = useProject();
  const text = useMemo(() => new Text(task.text), [task.text]);
  if (!task.assisted) {
    return (
      <section className="labelling-panel">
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
  const focus = selected ? text.trim(selected) : currentSpan(draft);
  const suggestions = draft.markup.spans.filter(isSuggestion);
  // A long record lists only the suggestions around the cursor.
  const from = Math.max(0, suggestions.filter(({ end }) => end < draft.cursor).length - ROWS / 2);
  return (
    <section className="labelling-panel">
      <h3>{t("Term history and suggestions", "术语历史与建议")}</h3>
      <div className="labelling-history row muted small">
        {focus && focus.end - focus.start <= LONGEST_TERM ? (
          <TermHistory sentence_id={task.id} term={text.slice(focus.start, focus.end)} />
        ) : (
          t("Select a term to see how it was labelled before.", "选中术语，可查看它以往的标注。")
        )}
      </div>
      <ul className="labelling-scroll labelling-suggestions small">
        {suggestions.slice(from, from + ROWS).map((span) => (
          <li key={span.id} aria-current={span === focus}>
            <span>{text.slice(span.start, span.end)}</span>
            <LabelChip label={displayLabel(project, span.label)} />
            <span className={isDoubtful(span) ? "badge warn" : "muted"}>
              {describeSuggestion(span)}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
});
