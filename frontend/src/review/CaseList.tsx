import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Schemas } from "../api/client";
import { allLabels, type LayerLabel, useProject } from "../app/project";
import { fromApi } from "../markup";
import { Badge, format, Highlighted, LinkButton, Pager, t } from "../ui";
import { AlignedAnswers } from "./AlignedAnswers";
import type { AnswerRow } from "./DisputeRow";
import { pageCount, pageQuery, reviewKey } from "./queries";
import { Treatment } from "./Treatment";
import { LoadedWithLabels, withLabels } from "./withLabels";

type Case = Schemas["Case"];

/** Each annotator's answer, and then the decision or the known answer if there is one. */
export function answerRows({ answers, decision, decided, accepted, in_pass }: Case): AnswerRow[] {
  const byReviewers = !decision
    ? t("Term fix", "批量修正")
    : decision.later_fixes.length > 0
      ? t("Decision and fix", "裁定及修正")
      : t("Decision", "裁定");
  const name = in_pass ? t("Accepted", "已采纳") : byReviewers;
  const row = (name: string, spans: Schemas["OpenCase"]["proposal"]) => ({
    name,
    markup: fromApi(spans),
  });
  const rows = answers.map((answer) => ({
    ...row(answer.name, answer),
    unknownLabels: answer.unknown_labels,
  }));
  if (decided.length > 0) return [...rows, ...decided.map((spans) => row(name, spans))];
  const isKnownAnswer = accepted && answers.some((answer) => answer.is_check);
  return isKnownAnswer ? [...rows, row(t("Answer", "答案"), accepted)] : rows;
}

export function DecisionSummary({ decision }: { decision: Schemas["CaseDecision"] }) {
  return (
    <div className="grow muted small prose">
      {t(`Decided by ${decision.by}`, `由 ${decision.by} 裁定`)} ·{" "}
      {format.dateTime(decision.created_at)}
      {decision.comment && ` · ${decision.comment}`}
      {decision.later_fixes.map(({ by, term, label, codes, created_at }) => (
        <div key={created_at}>
          {t(`Then ${by} fixed a term: `, `此后 ${by} 批量修正：`)}
          {term} → <Treatment {...{ label, codes }} /> · {format.dateTime(created_at)}
        </div>
      ))}
    </div>
  );
}

interface Props {
  /** Tells this list from others in the cache. */
  name: unknown;
  fetch: (page: { offset: number; limit: number }) => Promise<Schemas["CasePage"]>;
  empty?: ReactNode;
  /** Labels that its spans may have besides the project's, as in a past round. */
  retired?: LayerLabel[];
  /** Show the accepted spans alone. */
  brief?: boolean;
  actions?: (reviewCase: Case) => ReactNode;
  /** Drawn beside each decision that stands. */
  decisionActions?: (decision: Schemas["CaseDecision"]) => ReactNode;
}

function AcceptedSpans({ text, accepted }: Case) {
  return <Highlighted text={text} {...fromApi(accepted ?? [])} labels={allLabels(useProject())} />;
}

export function CaseList(props: Props) {
  const { name, fetch, empty, retired, brief, actions, decisionActions } = props;
  const project = useProject();
  const [page, setPage] = useState(1);
  const query = useQuery({
    queryKey: reviewKey(project, "cases", name, page),
    queryFn: () => withLabels(project, () => fetch(pageQuery(page)), retired),
    placeholderData: keepPreviousData,
  });
  // Undoing or removing the last page's only row leaves that page empty.
  if (page > 1 && query.data?.cases.length === 0 && !query.isPlaceholderData) setPage(page - 1);
  return (
    <LoadedWithLabels query={query}>
      {({ count, cases }) => (
        <>
          {count === 0 && (empty ?? <p className="muted">{t("No sentences.", "没有句子。")}</p>)}
          <div className="case-list">
            {cases.map((reviewCase) => (
              <div key={reviewCase.id} className="case-row">
                <div className="grow">
                  {brief ? (
                    <AcceptedSpans {...reviewCase} />
                  ) : (
                    <AlignedAnswers
                      {...reviewCase}
                      rows={answerRows(reviewCase)}
                      chosen={
                        reviewCase.accepted && !reviewCase.in_pass
                          ? fromApi(reviewCase.accepted)
                          : null
                      }
                    />
                  )}
                  {!brief &&
                    reviewCase.decision &&
                    [...reviewCase.earlier_decisions, reviewCase.decision].map((decision) => (
                      <div key={decision.id} className="decision-row">
                        <DecisionSummary decision={decision} />
                        {decisionActions?.(decision)}
                      </div>
                    ))}
                </div>
                {reviewCase.state === "disputed" && (
                  <Badge tone="warn">{t("Disputed", "有分歧")}</Badge>
                )}
                {actions?.(reviewCase)}
                <LinkButton small href={`/projects/${project.id}/review?sentence=${reviewCase.id}`}>
                  {t("Open", "打开")}
                </LinkButton>
              </div>
            ))}
          </div>
          <Pager page={page} pages={pageCount(count)} onPage={setPage} />
        </>
      )}
    </LoadedWithLabels>
  );
}
