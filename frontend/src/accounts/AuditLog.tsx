import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { Card, Empty, format, Loaded, Pager, Table, t } from "../ui";

const PAGE_SIZE = 25;

/** One project's audit log or, with no project, the whole site's. */
export function AuditLog({ project_id }: { project_id?: number }) {
  const [page, setPage] = useState(1);
  const query = { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE + 1 };
  const entries = useQuery({
    queryKey: ["audit", project_id, page],
    queryFn: () =>
      project_id
        ? ok(
            api.GET("/api/projects/{project_id}/audit", {
              params: { path: { project_id }, query },
            }),
          )
        : ok(api.GET("/api/audit", { params: { query } })),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={entries}>
      {(rows) =>
        rows.length === 0 ? (
          <Empty title={t("Nothing yet", "暂无记录")}>
            {t(
              "Exports, deletions and changes of role or settings will be listed here.",
              "导出、删除以及角色和设置的变更会记录在这里。",
            )}
          </Empty>
        ) : (
          <Card>
            <Table
              rows={rows.slice(0, PAGE_SIZE)}
              columns={[
                { title: t("When", "时间"), cell: (entry) => format.dateTime(entry.created_at) },
                { title: t("Who", "操作人"), cell: (entry) => entry.actor },
                { title: t("What", "操作"), cell: (entry) => entry.summary },
              ]}
            />
            <Pager page={page} onPage={setPage} more={rows.length > PAGE_SIZE} />
          </Card>
        )
      }
    </Loaded>
  );
}
