import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { useProject } from "../app/project";
import { fromApi } from "../markup";
import { Card, Empty, Loaded, Page, Pager, t } from "../ui";
import { AlignedAnswers } from "./AlignedAnswers";
import { CaseComment } from "./CaseComment";
import { DecisionSummary } from "./CaseList";
import { pageCount, pageQuery, reviewKey, withQuery } from "./queries";
import { LoadedWithLabels, withLabels } from "./withLabels";

function Changes() {
  const project = useProject();
  const [page, setPage] = useState(1);
  const query = useQuery({
    queryKey: reviewKey(project, "feedback", page),
    queryFn: () =>
      withLabels(project, () =>
        ok(
          api.GET(
            "/api/projects/{project_id}/review/feedback",
            withQuery(project, pageQuery(page)),
          ),
        ),
      ),
    placeholderData: keepPreviousData,
  });
  return (
    <LoadedWithLabels query={query}>
      {({ count, changes }) =>
        count === 0 ? (
          <Empty title={t("Nothing of yours has been changed", "您的标注没有被修改过")}>
            {t(
              "When a reviewer decides otherwise than you, you will see both here.",
              "审核员的裁定与您的标注不同时，两者会一起显示在这里。",
            )}
          </Empty>
        ) : (
          <Card title={t("Changes to your work", "对您标注的修改")}>
            <div className="case-list">
              {changes.map((change) => (
                <div key={change.id} className="case-row">
                  <div className="grow">
                    <AlignedAnswers
                      {...change}
                      chosen={fromApi(change.decision)}
                      rows={[
                        { name: t("You", "您"), markup: fromApi(change) },
                        {
                          name: t("Decision", "裁定"),
                          markup: fromApi(change.decision),
                        },
                      ]}
                    />
                    <DecisionSummary decision={change.decision} />
                  </div>
                </div>
              ))}
            </div>
            <Pager page={page} pages={pageCount(count)} onPage={setPage} />
          </Card>
        )
      }
    </LoadedWithLabels>
  );
}

/** Few, so that the list of changes under the flags is still in sight. */
const FLAGS_ON_A_PAGE = 5;

function Flags() {
  const project = useProject();
  const [page, setPage] = useState(1);
  const paging = { offset: (page - 1) * FLAGS_ON_A_PAGE, limit: FLAGS_ON_A_PAGE };
  const query = useQuery({
    queryKey: reviewKey(project, "own flags", page),
    queryFn: () =>
      ok(api.GET("/api/projects/{project_id}/review/feedback/flags", withQuery(project, paging))),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={query}>
      {({ count, flags }) =>
        count > 0 && (
          <Card title={t("Your flags", "您的标记")}>
            <div className="case-list">
              {flags.map((flag) => (
                <div key={flag.id} className="case-row">
                  <div className="grow">
                    <div className="aligned" lang="zh-Hans">
                      {flag.sentence_text}
                    </div>
                    <CaseComment {...flag} by={t("You", "您")} is_flag={!flag.answered_at} />
                  </div>
                </div>
              ))}
            </div>
            <Pager page={page} pages={Math.ceil(count / FLAGS_ON_A_PAGE)} onPage={setPage} />
          </Card>
        )
      }
    </Loaded>
  );
}

export default function FeedbackPage() {
  return (
    <Page
      title={t("Feedback", "审核反馈")}
      lead={t(
        "Reviewers' replies to your flags, and what they changed in your work, latest first.",
        "审核员对您所作标记的答复，以及对您标注的修改，最新的在前。",
      )}
    >
      <Flags />
      <Changes />
    </Page>
  );
}
