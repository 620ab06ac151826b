import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Schemas } from "../api/client";
import { type Label, useProject } from "../app/project";
import { Badge, format, Highlighted, LinkButton, Pager, t } from "../ui";
import { Aligned, type Lane } from "./Aligned";
import { keyOf, pageOf, pagesOf } from "./data";
import { Treatment } from "./TermFix";
import { LoadedWithLabels, withLabels } from "./withLabels";

type Case = Schemas["Case"];

export function lanesOf({ answers, decision, decided, accepted }: Case): Lane[] {
  const name = !decision
    ? t("Term fix", "批量修正")
    : decision.later_fixes.length > 0
      ? t("Decision and fix", "裁定及修正")
      : t("Decision", "裁定");
  if (decided.length > 0) return [...answers, ...decided.map((spans) => ({ name, spans }))];
  const checked = accepted && answers.some((answer) => answer.is_check);
  return checked ? [...answers, { name: t("Answer", "答案"), spans: accepted }] : answers;
}

export function Decided({ decision }: { decision: Schemas["CaseDecision"] }) {
  return (
    <div className="grow muted small prose">
      {t(`Decided by ${decision.by}`, `由 ${decision.by} 裁定`)} ·{" "}
      {format.dateTime(decision.created_at)}
      {decision.comment && ` · ${decision.comment}`}
      {decision.later_fixes.map(({ by, term, label, created_at }) => (
        <div key={created_at}>
          {t(`Then ${by} fixed a term: `, `此后 ${by} 批量修正：`)}
          {term} → <Treatment label={label} /> · {format.dateTime(created_at)}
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
  retired?: Label[];
  /** Show the accepted spans alone. */
  brief?: boolean;
  actions?: (found: Case) => ReactNode;
  /** Drawn beside each decision that stands. */
  decisionActions?: (decision: Schemas["CaseDecision"]) => ReactNode;
}

function AcceptedSpans({ text, accepted }: Case) {
  return <Highlighted text={text} spans={accepted ?? []} labels={useProject().labels} />;
}

export function CaseList(props: Props) {
  const { name, fetch, empty, retired, brief, actions, decisionActions } = props;
  const project = useProject();
  const [page, setPage] = useState(1);
  const query = useQuery({
    queryKey: keyOf(project, "cases", name, page),
    queryFn: () => withLabels(project, () => fetch(pageOf(page)), retired),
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
            {cases.map((found) => (
              <div key={found.id} className="case-row">
                <div className="grow">
                  {brief ? (
                    <AcceptedSpans {...found} />
                  ) : (
                    <Aligned {...found} lanes={lanesOf(found)} chosen={found.accepted} />
                  )}
                  {!brief &&
                    found.decision &&
                    [...found.earlier_decisions, found.decision].map((decision) => (
                      <div key={decision.id} className="decision-row">
                        <Decided decision={decision} />
                        {decisionActions?.(decision)}
                      </div>
                    ))}
                </div>
                {found.state === "disputed" && <Badge tone="warn">{t("Disputed", "有分歧")}</Badge>}
                {actions?.(found)}
                <LinkButton small href={`/projects/${project.id}/review?sentence=${found.id}`}>
                  {t("Open", "打开")}
                </LinkButton>
              </div>
            ))}
          </div>
          <Pager page={page} pages={pagesOf(count)} onPage={setPage} />
        </>
      )}
    </LoadedWithLabels>
  );
}
