import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, ok } from "../api/client";
import { useProject } from "../app/project";
import { useCodeNames } from "../terminology/useCodeNames";
import {
  Button,
  Card,
  Empty,
  Form,
  format,
  LabelChip,
  Loaded,
  Page,
  Pager,
  Table,
  TextField,
  t,
} from "../ui";
import { FilterSelect, labelOptions } from "./FilterSelect";
import { corpusLink, idOf, useFilters } from "./urlFilters";
import "./curation.css";

export default function TermsPage() {
  const project = useProject();
  const { filters, page, paging, setFilters, setPage } = useFilters();
  const query = { text: filters.text, label: idOf(filters.label), ...paging };
  const termsQuery = useQuery({
    queryKey: ["project", project.id, "terms", query],
    queryFn: () =>
      ok(
        api.GET("/api/projects/{project_id}/terms", {
          params: { path: { project_id: project.id }, query },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  const codeNames = useCodeNames(
    termsQuery.data?.terms.flatMap(({ codes = [] }) => codes.map(({ code }) => code)) ?? [],
  );
  return (
    <Page
      title={t("Terms", "术语")}
      lead={
        t(
          "The texts of accepted spans, most frequent first. A term with several labels may be a mistake.",
          "已采纳实体的文本，按频次排序。同一术语若有多个标签，可能存在误标。",
        ) +
        (project.layers.includes("nesting")
          ? t(
              " Every span counts: nested ones too, and two labels on the same words count twice.",
              "嵌套的片段也逐个计入；同一处文字有两个标签时计两次。",
            )
          : "")
      }
    >
      <Form onSubmit={(value) => setFilters({ text: value("text").trim(), label: value("label") })}>
        <div className="row bottom">
          <TextField
            key={filters.text}
            label={t("Term contains", "术语包含")}
            name="text"
            type="search"
            defaultValue={filters.text}
            autoFocus
          />
          <FilterSelect
            label={t("Label", "标签")}
            name="label"
            value={filters.label}
            options={labelOptions(project.labels)}
          />
          <Button type="submit" kind="primary">
            {t("Search", "搜索")}
          </Button>
        </div>
      </Form>
      <Loaded query={termsQuery}>
        {({ terms, more }) =>
          terms.length === 0 ? (
            <Empty title={t("No terms", "没有术语")}>
              {query.text || query.label
                ? t("Try fewer characters, or all labels.", "请尝试减少字数，或选择全部标签。")
                : t(
                    "Terms appear here once labelled sentences are accepted.",
                    "有标注被采纳后，术语会显示在这里。",
                  )}
            </Empty>
          ) : (
            <>
              <div aria-busy={termsQuery.isPlaceholderData} className="fades">
                <Card>
                  <Table
                    rows={terms}
                    rowKey={(term) => term.text}
                    columns={[
                      {
                        title: t("Term", "术语"),
                        cell: ({ text }) => (
                          <Link className="prose" href={corpusLink(project, { entity: text })}>
                            {text}
                          </Link>
                        ),
                      },
                      {
                        title: t("Accepted as", "采纳的标签"),
                        cell: ({ text, labels }) => (
                          <span className="row term-labels">
                            {labels.map(({ label, count }) => (
                              <Link
                                key={label}
                                className="plain"
                                href={corpusLink(project, { entity: text, label })}
                              >
                                <LabelChip label={project.labels.find(({ id }) => id === label)} />{" "}
                                {labels.length > 1 && (
                                  <span className="muted">{format.number(count)}</span>
                                )}
                              </Link>
                            ))}
                          </span>
                        ),
                      },
                      project.layers.includes("codes") && {
                        title: t("Codes", "编码"),
                        cell: ({ text, codes = [], count: times }) => (
                          <span className="row term-labels">
                            {codes.map(({ code, count }) => (
                              <Link
                                key={code}
                                className="plain"
                                href={corpusLink(project, { entity: text, code })}
                              >
                                {code} <span className="small">{codeNames.get(code)}</span>{" "}
                                {count < times && (
                                  <span className="muted">×{format.number(count)}</span>
                                )}
                              </Link>
                            ))}
                          </span>
                        ),
                      },
                      {
                        title: t("Times", "次数"),
                        numeric: true,
                        cell: ({ count }) => format.number(count),
                      },
                    ]}
                  />
                </Card>
              </div>
              <Pager page={page} onPage={setPage} more={more} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
