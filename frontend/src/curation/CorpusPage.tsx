import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, ok } from "../api/client";
import { can, inProject, useProject } from "../app/project";
import {
  Button,
  Card,
  Empty,
  Form,
  format,
  LinkButton,
  Loaded,
  Page,
  Pager,
  TextField,
  t,
} from "../ui";
import { FilterSelect, labelOptions } from "./FilterSelect";
import { LAYER_FILTERS, LayerFilters, layerCriteria } from "./LayerFilters";
import { NoText } from "./NextSteps";
import { FindEverywhereLink } from "./Purge";
import { SentenceList } from "./SentenceList";
import { STATE_IDS, STATES, type State } from "./sentenceStates";
import { idOf, PAGE_SIZE, useFilters } from "./urlFilters";
import "./curation.css";

const FILTER_NAMES = ["text", "entity", "label", "author", "state", "source", ...LAYER_FILTERS];

function Filters() {
  const project = useProject();
  const { filters, setFilters } = useFilters();
  const { data: facets } = useQuery({
    queryKey: ["project", project.id, "facets"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/facets", inProject(project))),
  });
  const hasSpans = project.labels.length > 0 || !project.layers.includes("categories");
  const choice = (name: string) => ({ name, value: filters[name] });
  return (
    <Form
      onSubmit={(value) =>
        setFilters(Object.fromEntries(FILTER_NAMES.map((n) => [n, value(n).trim()])))
      }
    >
      <div className={hasSpans ? "corpus-filters" : "corpus-filters no-spans"}>
        <TextField
          key={`text ${filters.text}`}
          label={t("Text contains", "文本包含")}
          name="text"
          type="search"
          defaultValue={filters.text}
          autoFocus
        />
        {hasSpans && (
          <>
            <TextField
              key={`entity ${filters.entity}`}
              label={t("Entity is", "实体为")}
              name="entity"
              type="search"
              defaultValue={filters.entity}
            />
            <FilterSelect
              label={t("Label", "标签")}
              {...choice("label")}
              options={labelOptions(project.labels)}
            />
          </>
        )}
        <FilterSelect
          label={t("Labelled by", "标注人")}
          {...choice("author")}
          options={facets?.authors.map(({ id, name }) => [id, name] as const) ?? []}
        />
        <FilterSelect
          label={t("State", "状态")}
          {...choice("state")}
          options={STATE_IDS.map((id) => [id, STATES[id].name] as const)}
        />
        <FilterSelect
          label={t("Source", "来源")}
          {...choice("source")}
          options={facets?.sources.map((name) => [name, name] as const) ?? []}
        />
        <Button type="submit" kind="primary">
          {t("Search", "搜索")}
        </Button>
      </div>
      <LayerFilters />
    </Form>
  );
}

export default function CorpusPage() {
  const project = useProject();
  const { filters, page, paging, setPage } = useFilters();
  const criteria = {
    text: filters.text,
    entity: filters.entity,
    source: filters.source,
    state: filters.state as State | undefined,
    split: filters.split as "test" | undefined,
    label: idOf(filters.label),
    author: idOf(filters.author),
    document: idOf(filters.document),
    ...layerCriteria(filters),
  };
  const params = { path: { project_id: project.id }, query: { ...criteria, ...paging } };
  const search = useQuery({
    queryKey: ["project", project.id, "sentences", criteria, page],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/sentences", { params })),
    placeholderData: keepPreviousData,
  });
  const filtered = Object.values(criteria).some((value) => value !== undefined);
  const unfilteredHref = `/projects/${project.id}/corpus`;
  return (
    <Page
      title={t("Corpus", "语料")}
      lead={t(
        "Every sentence, with its accepted spans. Open one to see its history.",
        "全部句子及其已采纳的标注。点击句子可查看完整历史。",
      )}
      actions={can(project, "manager") && <FindEverywhereLink />}
    >
      <Filters />
      <Loaded query={search}>
        {({ sentences, count: total }) => {
          if (sentences.length === 0) {
            return filtered || page > 1 ? (
              <Empty
                title={t("No sentence matches", "没有符合条件的句子")}
                action={
                  <LinkButton href={unfilteredHref}>
                    {t("Clear the filters", "清除筛选")}
                  </LinkButton>
                }
              >
                {project.layers.length > 0
                  ? t(
                      "Only accepted work is searched, and one span must pass all the filters about spans.",
                      "只检索已采纳的标注；有关片段的各项条件须由同一个片段满足。",
                    )
                  : t(
                      "Entity and label look only at accepted spans.",
                      "“实体”和“标签”只检索已采纳的标注。",
                    )}
              </Empty>
            ) : (
              <NoText />
            );
          }
          return (
            <>
              <p className="row muted small" role="status">
                {t(
                  `${format.number(total)} ${total === 1 ? "sentence" : "sentences"}`,
                  `共 ${format.number(total)} 句`,
                )}
                {criteria.document !== undefined && t(" in one document", "（同一文档）")}
                {criteria.split === "test" && t(", held out", "（留出集）")}
                {filtered && (
                  <Link href={unfilteredHref}>{t("Clear the filters", "清除筛选")}</Link>
                )}
              </p>
              <div aria-busy={search.isPlaceholderData} className="fades">
                <Card>
                  <SentenceList sentences={sentences} searchText={criteria.text} />
                </Card>
              </div>
              <Pager page={page} onPage={setPage} pages={Math.ceil(total / PAGE_SIZE)} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
