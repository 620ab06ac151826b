import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Schemas } from "../api/client";
import { useProject } from "../app/project";
import { Badge, format, Highlighted, LinkButton, Loaded, Pager, t } from "../ui";
import { Aligned, type Lane } from "./Aligned";
import { keyOf, pageOf, pagesOf } from "./data";

type Case = Schemas["Case"];

export function lanesOf({ answers, decision, decided, accepted }: Case): Lane[] {
  const name = decision ? t("Decision", "裁定") : t("Term fix", "批量修正");
  if (decided.length > 0) return [...answers, ...decided.map((spans) => ({ name, spans }))];
  const checked = accepted && answers.some((answer) => answer.is_check);
  return checked ? [...answers, { name: t("Answer", "答案"), spans: accepted }] : answers;
}

export function Decided({ decision }: { decision: Schemas["CaseDecision"] }) {
  return (
    <span className="muted small prose">
      {t(`Decided by ${decision.by}`, `由 ${decision.by} 裁定`)} ·{" "}
      {format.dateTime(decision.created_at)}
      {decision.comment && ` · ${decision.comment}`}
    </span>
  );
}

interface Props {
  /** Tells this list from others in the cache. */
  name: unknown;
  fetch: (page: { offset: number; limit: number }) => Promise<Schemas["CasePage"]>;
  empty?: ReactNode;
  /** Show the accepted spans alone. */
  brief?: boolean;
  actions?: (found: Case) => ReactNode;
}

export function CaseList({ name, fetch, empty, brief, actions }: Props) {
  const project = useProject();
  const [page, setPage] = useState(1);
  const query = useQuery({
    queryKey: keyOf(project, "cases", name, page),
    queryFn: () => fetch(pageOf(page)),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={query}>
      {({ count, cases }) => (
        <>
          {count === 0 && (empty ?? <p className="muted">{t("No sentences.", "没有句子。")}</p>)}
          <div className="case-list">
            {cases.map((found) => (
              <div key={found.id} className="case-row">
                <div className="grow">
                  {brief ? (
                    <Highlighted
                      text={found.text}
                      spans={found.accepted ?? []}
                      labels={project.labels}
                    />
                  ) : (
                    <Aligned {...found} lanes={lanesOf(found)} chosen={found.accepted} />
                  )}
                  {!brief && found.decision && <Decided decision={found.decision} />}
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
    </Loaded>
  );
}
