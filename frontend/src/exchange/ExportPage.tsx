import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createQuerySerializer } from "openapi-fetch";
import { useState } from "react";
import { Link } from "wouter";
import { api, ok, type Schemas } from "../api/client";
import { useProject } from "../app/project";
import {
  Button,
  Card,
  ErrorNote,
  format,
  LinkButton,
  Loading,
  Notice,
  Page,
  Table,
  t,
} from "../ui";
import { ExportChoices, type Query } from "./ExportChoices";
import { FileNotes } from "./FileNotes";
import { NewRelease, Releases } from "./Releases";
import { SPLITS } from "./uploads";

const toSearch = createQuerySerializer();
const SPLIT_NAMES: Record<string, string> = { ...SPLITS, test: t("Test", "测试集") };

/** The size of each file of a split, or the range of sizes over its folds. */
function SplitSizes({ parts }: Pick<Schemas["ExportSummary"], "parts">) {
  const rows = ["train", "dev", "test"].flatMap((part) => {
    const sizes = Object.entries(parts)
      .filter(([name]) => name.endsWith(part))
      .map(([, size]) => size);
    const range = new Set([Math.min(...sizes), Math.max(...sizes)]);
    return sizes.length > 0 ? [{ part, size: [...range].map(format.number).join("–") }] : [];
  });
  const inFolds = Object.keys(parts).some((name) => name.includes("/"));
  return (
    <Table
      rows={rows}
      rowKey={(row) => row.part}
      columns={[
        { title: t("Part", "集合"), cell: (row) => SPLIT_NAMES[row.part] },
        {
          title: inFolds ? t("In each fold", "每折句数") : t("Sentences", "句子"),
          numeric: true,
          cell: (row) => row.size,
        },
      ]}
    />
  );
}

function Contents({ summary, query }: { summary: Schemas["ExportSummary"]; query: Query }) {
  const projectHref = `/projects/${useProject().id}`;
  const n = format.number;
  return (
    <>
      <div className="figure-value">
        {n(summary.records)}
        <small>
          {query.per_annotator
            ? t("annotations", "份标注")
            : t("accepted sentences", "个已采纳的句子")}
        </small>
      </div>
      {Object.keys(summary.parts).length > 0 && <SplitSizes parts={summary.parts} />}
      {summary.records + summary.left_out === 0 && (
        <p className="muted">
          {t("Nothing matches yet. ", "还没有可导出的内容。")}
          <Link href={`${projectHref}/label`}>{t("Label some sentences", "去标注")}</Link>
        </p>
      )}
      <p className="muted small">
        {!query.per_annotator &&
          t(
            `Left out: ${n(summary.unresolved)} unresolved, which await a second person or a reviewer, and ${n(summary.unlabelled)} not labelled.`,
            `不包含：${n(summary.unresolved)} 句尚未定稿（等待第二人标注或审核），${n(summary.unlabelled)} 句未标注。`,
          )}
      </p>
      {summary.before_a_label > 0 && (
        <Notice tone="warn">
          {t(
            `${n(summary.before_a_label)} were labelled before one of the labels was added, so they may lack it.`,
            `其中 ${n(summary.before_a_label)} 句在某个标签添加之前就已标完，可能缺少该标签。`,
          )}
        </Notice>
      )}
      {summary.notes.length > 0 && (
        <Notice tone="warn">
          <FileNotes notes={summary.notes} />
        </Notice>
      )}
    </>
  );
}

export default function ExportPage() {
  const project = useProject();
  const [query, setQuery] = useState<Query>({
    format: project.layers.length > 0 ? "jsonl" : "bio",
  });
  const summary = useQuery({
    queryKey: ["project", project.id, "export", "summary", query],
    queryFn: ({ signal }) =>
      ok(
        api.GET("/api/projects/{project_id}/export/summary", {
          params: { path: { project_id: project.id }, query },
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
  });
  const isReady = Boolean(summary.data?.records) && !summary.isPlaceholderData && !summary.error;
  return (
    <Page
      title={t("Export", "导出")}
      lead={t(
        "Download the corpus as it is now, or freeze it as a release.",
        "下载当前的语料，或把它固定为一个发布版本。",
      )}
    >
      <div className="with-side">
        <ExportChoices query={query} change={(changes) => setQuery({ ...query, ...changes })} />
        <div className="sticky">
          <Card>
            <ErrorNote error={summary.error} />
            {summary.isPending && <Loading />}
            {summary.data && !summary.error && (
              <div className={`stack ${summary.isPlaceholderData ? "outdated" : ""}`}>
                <Contents summary={summary.data} query={query} />
              </div>
            )}
            <div className="row">
              {isReady ? (
                <LinkButton
                  kind="primary"
                  href={`/api/projects/${project.id}/export?${toSearch(query)}`}
                >
                  {t("Download", "下载")}
                </LinkButton>
              ) : (
                <Button kind="primary" disabled>
                  {t("Download", "下载")}
                </Button>
              )}
              <NewRelease query={query} disabled={!isReady || Boolean(query.per_annotator)} />
            </div>
          </Card>
        </div>
      </div>
      <Releases />
    </Page>
  );
}
