import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, ok } from "../api/client";
import { allLabels, useProject } from "../app/project";
import { useFilters } from "../curation/urlFilters";
import { useOutbox } from "../outbox/OutboxProvider";
import { useStore } from "../state/store";
import {
  Card,
  Empty,
  format,
  Highlighted,
  LinkButton,
  Loaded,
  Notice,
  Page,
  Pager,
  Table,
  t,
} from "../ui";
import { DraftStore } from "./draftStore";
import { UnsavedNotice } from "./Notices";

const PAGE_SIZE = 20;

export default function MyWorkPage() {
  const project = useProject();
  const [project_id, labels] = [project.id, allLabels(project)];
  const outbox = useOutbox();
  const { entries } = useStore(outbox);
  const unsent = entries.filter(({ kind, project }) => kind === "save" && project === project_id);
  const { unsaved } = useMemo(
    () => new DraftStore(outbox.storagePrefix, project_id).state,
    [outbox, project_id],
  );
  const { page, setPage } = useFilters();
  const query = { offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE + 1 };
  const work = useQuery({
    // The list is fetched again whenever a save leaves the outbox.
    queryKey: ["project", project_id, "my-work", page, unsent.map(({ key }) => key)],
    queryFn: () =>
      ok(
        api.GET("/api/projects/{project_id}/my-work", { params: { path: { project_id }, query } }),
      ),
    placeholderData: keepPreviousData,
  });
  const editor = `/projects/${project_id}/label`;
  return (
    <Page
      title={t("My work", "我的标注")}
      lead={t(
        "What you have saved, latest first. Revising keeps the earlier version.",
        "您保存过的句子，最新的在前。修改后，旧版本仍会保留。",
      )}
    >
      {unsent.length > 0 && (
        <Notice tone="warn">
          {t(
            `Saves that have not reached the server yet: ${unsent.length}. Each appears here when it does.`,
            `还有 ${unsent.length} 条尚未送达服务器，送达后会显示在这里。`,
          )}
        </Notice>
      )}
      <UnsavedNotice count={unsaved.length}>
        <LinkButton small href={`${editor}?sentence=${unsaved[0]}`}>
          {t("Show", "查看")}
        </LinkButton>
      </UnsavedNotice>
      <Loaded query={work}>
        {(rows) =>
          rows.length === 0 && page === 1 ? (
            <Empty
              title={t("You have not labelled anything yet", "您还没有标注过")}
              action={
                <LinkButton kind="primary" href={editor}>
                  {t("Start labelling", "开始标注")}
                </LinkButton>
              }
            />
          ) : (
            <Card>
              <Table
                rows={rows.slice(0, PAGE_SIZE)}
                rowKey={(row) => row.id}
                columns={[
                  {
                    title: t("Sentence", "句子"),
                    cell: (row) => <Highlighted {...row} labels={labels} />,
                  },
                  {
                    title: t("Saved", "保存时间"),
                    numeric: true,
                    cell: (row) => (
                      <div className="row">
                        <time className="muted small">{format.dateTime(row.saved_at)}</time>
                        <LinkButton small href={`${editor}?sentence=${row.id}`}>
                          {t("Revise", "修改")}
                        </LinkButton>
                      </div>
                    ),
                  },
                ]}
              />
              <Pager page={page} onPage={setPage} more={rows.length > PAGE_SIZE} />
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
