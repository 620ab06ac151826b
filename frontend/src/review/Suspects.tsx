import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import { inProject, useProject } from "../app/project";
import { fromApi, sameMarkup, toApi } from "../markup";
import { Badge, Button, Card, Empty, ErrorNote, format, LinkButton, t } from "../ui";
import { AlignedAnswers } from "./AlignedAnswers";
import { atSentence, PAGE_SIZE, reviewKey, withQuery } from "./queries";
import { RefreshAfterJob } from "./RefreshAfterJob";
import { LoadedWithLabels, withLabels } from "./withLabels";

const DISMISSAL = "/api/projects/{project_id}/review/suspects/{sentence_id}/dismissal";

/** A settled row stays where it is until the next page, so that a wrong click can be undone. */
function SuspectRow({ suspect }: { suspect: Schemas["Suspect"] }) {
  const project = useProject();
  const at = atSentence(project, suspect.id);
  /** The id of the decision that fixed it, or that it was dismissed. */
  const [outcome, setOutcome] = useState<number | "dismissed">();
  const path = "/api/projects/{project_id}/review/cases/{sentence_id}";
  /** The sentence as it was last fetched for this row, if that is newer than the list. */
  const [fetched, setFetched] = useState<Schemas["OpenCase"]>();
  const latest = fetched && fetched.revision > suspect.revision ? fetched : undefined;
  const [accepted, proposal] = [fromApi(suspect.spans), fromApi(suspect.proposal)];
  const hasChanged = latest && !(latest.accepted && sameMarkup(fromApi(latest.accepted), accepted));
  const refetch = async () => setFetched(await ok(api.GET(path, at)));
  const act = useMutation({
    mutationFn: (action: () => Promise<void>) => action(),
    onError: () => refetch().catch(() => {}),
  });
  async function accept() {
    const body = {
      ...toApi(proposal),
      revision: (latest ?? suspect).revision,
      labels_version: project.labels_version,
      keep_unknown: true,
      last_comment: 0, // the row shows no flags
    };
    setOutcome((await ok(api.POST(path, { ...at, body }))).id);
  }
  async function dismiss() {
    await ok(api.PUT(DISMISSAL, at));
    setOutcome("dismissed");
  }
  async function undo() {
    if (typeof outcome === "number") {
      const params = { path: { project_id: project.id, decision_id: outcome } };
      await ok(api.DELETE("/api/projects/{project_id}/review/decisions/{decision_id}", { params }));
      await refetch();
    } else await ok(api.DELETE(DISMISSAL, at));
    setOutcome(undefined);
  }
  const button = (title: string, action: () => Promise<void>) => (
    <Button small busy={act.isPending} onClick={() => act.mutate(action)}>
      {title}
    </Button>
  );
  return (
    <div className="case-row">
      <div className="grow">
        <AlignedAnswers
          {...suspect}
          chosen={outcome ? (outcome === "dismissed" ? accepted : proposal) : null}
          rows={[
            { name: t("Now", "现有"), markup: accepted },
            { name: t("Proposed", "建议"), markup: proposal },
          ]}
        />
        <ErrorNote error={act.error} />
      </div>
      {outcome ? (
        <>
          <Badge tone="good">
            {outcome === "dismissed" ? t("Dismissed", "已忽略") : t("Fixed", "已修改")}
          </Badge>
          {button(t("Undo", "撤销"), undo)}
        </>
      ) : (
        <>
          {hasChanged ? (
            <Badge tone="warn">{t("Changed since", "此后已被修改")}</Badge>
          ) : (
            <>
              {button(t("Fix", "按建议修改"), accept)}
              {button(t("It is right", "原标注无误"), dismiss)}
            </>
          )}
          <LinkButton
            small
            kind="quiet"
            href={`/projects/${project.id}/review?sentence=${suspect.id}`}
          >
            {t("Edit", "编辑")}
          </LinkButton>
        </>
      )}
    </div>
  );
}

export function Suspects() {
  const project = useProject();
  const [limit, setLimit] = useState(PAGE_SIZE);
  const query = useQuery({
    queryKey: reviewKey(project, "suspects", limit),
    queryFn: () =>
      withLabels(project, () =>
        ok(api.GET("/api/projects/{project_id}/review/suspects", withQuery(project, { limit }))),
      ),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  const search = useMutation({
    mutationFn: () =>
      ok(api.POST("/api/projects/{project_id}/review/suspects", inProject(project))),
    onSuccess: () => query.refetch(),
  });
  const start = (title: string) => (
    <Button kind="primary" busy={search.isPending} onClick={() => search.mutate()}>
      {title}
    </Button>
  );
  const how = t(
    "Each accepted sentence is tagged by a model that never saw it. Held-out sentences are left out.",
    "每个已采纳的句子都由一个从未见过它的模型重新标注。留出句不参与。",
  );
  return (
    <LoadedWithLabels query={query}>
      {({ count, suspects, searched_at, job }) => (
        <>
          <ErrorNote error={search.error} />
          <RefreshAfterJob job={job} title={t("Searching for suspects", "正在查找可疑的句子")} />
          {count === 0 && job === null && (
            <Empty
              title={
                searched_at
                  ? t("No suspects are left", "没有可疑的句子了")
                  : t("No search has been made yet", "还没有查找过")
              }
              action={start(t("Search", "开始查找"))}
            >
              {how} {t("It takes up to a few minutes.", "最多需要几分钟。")}
            </Empty>
          )}
          {count > 0 && (
            <Card
              title={t(
                `Suspects: ${format.number(count)}, strongest first`,
                `${format.number(count)} 个可疑句子，最可疑的在前`,
              )}
              lead={`${how} ${t("Last search:", "上次查找：")} ${format.dateTime(searched_at)}`}
              actions={start(t("Search again", "重新查找"))}
            >
              <div className="case-list">
                {suspects.map((suspect) => (
                  <SuspectRow key={`${suspect.id} ${suspect.score}`} suspect={suspect} />
                ))}
              </div>
              {count > suspects.length && (
                <Button
                  onClick={() => (limit < 200 ? setLimit(limit + PAGE_SIZE) : query.refetch())}
                >
                  {t("Show more", "显示更多")}
                </Button>
              )}
            </Card>
          )}
        </>
      )}
    </LoadedWithLabels>
  );
}
