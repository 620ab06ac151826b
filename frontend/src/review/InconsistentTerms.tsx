import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { refreshProject, useProject } from "../app/project";
import { Button, Card, Empty, ErrorNote, format, Loaded, Pager, Table, t } from "../ui";
import { pageCount, pageQuery, reviewKey, withQuery } from "./queries";
import { RefreshAfterJob } from "./RefreshAfterJob";
import { TermFix } from "./TermFix";
import { Treatment, type TreatmentValue } from "./Treatment";

function RecentFixes() {
  const project = useProject();
  const [limit, setLimit] = useState(3);
  const { data = [] } = useQuery({
    queryKey: reviewKey(project, "fixes", limit),
    queryFn: () =>
      ok(api.GET("/api/projects/{project_id}/review/fixes", withQuery(project, { limit }))),
    placeholderData: keepPreviousData,
  });
  const undo = useMutation({
    mutationFn: (fix_id: number) =>
      ok(
        api.DELETE("/api/projects/{project_id}/review/fixes/{fix_id}", {
          params: { path: { project_id: project.id, fix_id } },
        }),
      ),
    onSuccess: () => refreshProject(project),
  });
  if (data.length === 0) return null;
  return (
    <Card
      title={t("Recent fixes", "最近的批量修改")}
      actions={
        data.length === limit &&
        limit < 200 && (
          <Button small kind="quiet" onClick={() => setLimit(200)}>
            {t("Show older", "显示更早的")}
          </Button>
        )
      }
    >
      <ErrorNote error={undo.error} />
      {data.map((fix) => (
        <div key={fix.id} className="row">
          <b>{fix.term}</b> → <Treatment {...fix} />
          <span className="grow muted small">
            {t(`Places: ${fix.uses}`, `${fix.uses} 处`)} · {fix.by} ·{" "}
            {format.dateTime(fix.created_at)}
          </span>
          <Button small busy={undo.isPending} onClick={() => undo.mutate(fix.id)}>
            {t("Undo", "撤销")}
          </Button>
        </div>
      ))}
    </Card>
  );
}

export function InconsistentTerms({ of }: { of: "labels" | "codes" }) {
  const project = useProject();
  const [page, setPage] = useState(1);
  const [open, setOpen] = useState<{ term: string; usual: TreatmentValue }>();
  const query = useQuery({
    queryKey: reviewKey(project, "terms", of, page),
    queryFn: () =>
      ok(
        api.GET(
          "/api/projects/{project_id}/review/terms",
          withQuery(project, { of, ...pageQuery(page) }),
        ),
      ),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <RecentFixes />
      <Loaded query={query}>
        {({ count, terms, job }) => (
          <>
            {count === 0 && job === null && (
              <Empty
                title={
                  of === "codes"
                    ? t("No term has two sets of codes", "没有编码不一致的词语")
                    : t("Every term is labelled one way", "每个词语的标法都一致")
                }
              >
                {t("Look again when more sentences are accepted.", "采纳更多句子之后再来看看。")}
              </Empty>
            )}
            {count > 0 && (
              <Card>
                <p className="muted small">
                  {t(
                    "Terms that are nearly always treated one way come first, since their exceptions are the likeliest slips.",
                    "几乎总是同一种标法的词语排在前面，因为其中的例外最可能是差错。",
                  )}
                </p>
                <Table
                  rows={terms}
                  columns={[
                    { title: t("Term", "词语"), cell: (row) => <b>{row.term}</b> },
                    {
                      title: of === "codes" ? t("Coded as", "编码") : t("Labelled as", "标法"),
                      cell: (row) => (
                        <div className="row">
                          {row.uses.map((use, at) => (
                            <span key={at}>
                              <Treatment {...use} /> {use.codes && "× "}
                              {format.number(use.count)}
                            </span>
                          ))}
                        </div>
                      ),
                    },
                    {
                      title: "",
                      numeric: true,
                      cell: ({ term, uses }) => (
                        <Button
                          small
                          onClick={() => setOpen({ term, usual: uses[0] ?? { label: null } })}
                        >
                          {t("See and fix", "查看并修改")}
                        </Button>
                      ),
                    },
                  ]}
                />
                <Pager page={page} pages={pageCount(count)} onPage={setPage} />
              </Card>
            )}
            <RefreshAfterJob job={job} title={t("Bringing the list up to date", "正在更新列表")} />
          </>
        )}
      </Loaded>
      {open && <TermFix {...open} onClose={() => setOpen(undefined)} />}
    </>
  );
}
