import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { useProject } from "../app/project";
import { Card, Empty, Loaded, Page, Pager, t } from "../ui";
import { Aligned } from "./Aligned";
import { Decided } from "./CaseList";
import { asking, keyOf, pageOf, pagesOf } from "./data";

export default function FeedbackPage() {
  const project = useProject();
  const [page, setPage] = useState(1);
  const query = useQuery({
    queryKey: keyOf(project, "feedback", page),
    queryFn: () =>
      ok(api.GET("/api/projects/{project_id}/review/feedback", asking(project, pageOf(page)))),
    placeholderData: keepPreviousData,
  });
  return (
    <Page
      title={t("Feedback", "审核反馈")}
      lead={t(
        "What reviewers changed in your work, latest first.",
        "审核员对您的标注所做的修改，最新的在前。",
      )}
    >
      <Loaded query={query}>
        {({ count, changes }) =>
          count === 0 ? (
            <Empty title={t("Nothing of yours has been changed", "您的标注没有被修改过")}>
              {t(
                "When a reviewer decides on other spans than yours, you will see both here.",
                "审核员的裁定与您的标注不同时，两者会一起显示在这里。",
              )}
            </Empty>
          ) : (
            <Card>
              <div className="case-list">
                {changes.map((change) => (
                  <div key={change.id} className="case-row">
                    <div className="grow">
                      <Aligned
                        {...change}
                        chosen={change.decision.spans}
                        lanes={[
                          { name: t("You", "您"), spans: change.spans },
                          { name: t("Decision", "裁定"), spans: change.decision.spans },
                        ]}
                      />
                      <Decided decision={change.decision} />
                    </div>
                  </div>
                ))}
              </div>
              <Pager page={page} pages={pagesOf(count)} onPage={setPage} />
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
