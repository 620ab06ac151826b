import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useSearchParams } from "wouter";
import { api, ok, queryClient } from "../api/client";
import { can, inProject, refreshProject, useProject } from "../app/project";
import {
  Badge,
  Button,
  Card,
  Empty,
  ErrorNote,
  format,
  LinkButton,
  Loaded,
  Page,
  Tabs,
  t,
} from "../ui";
import { CaseEditor, type Outcome } from "./CaseEditor";
import { CaseList } from "./CaseList";
import { asking, atSentence, keyOf } from "./data";
import { useUndoDecision } from "./undo";

const LISTS = {
  disputed: t("Disagreements", "分歧"),
  unreviewed: t("To review", "待审核"),
  flagged: t("Flagged", "已标记"),
};
const KNOWN_ANSWER = "/api/projects/{project_id}/review/known-answers/{sentence_id}";
type List = keyof typeof LISTS;

/** A case must not be swapped under the reviewer's hands, nor shown again from the cache. */
const STEADY = { refetchOnWindowFocus: false, refetchOnReconnect: false, gcTime: 0 };

function LastOutcome({ outcome, onUndone }: { outcome: Outcome; onUndone: () => void }) {
  const undo = useUndoDecision(onUndone);
  const { decision } = outcome;
  return (
    <>
      {undo.error && <Badge tone="bad">{undo.error.message}</Badge>}
      {decision && (
        <Button busy={undo.isPending} onClick={() => undo.mutate(decision)}>
          {t("Undo last decision", "撤销上一个裁定")}
        </Button>
      )}
    </>
  );
}

function Queue() {
  const project = useProject();
  const tab = useSearchParams()[0].get("tab") ?? "";
  const list = tab in LISTS ? (tab as List) : "disputed";
  const [skipped, setSkipped] = useState<number[]>([]);
  const [outcome, setOutcome] = useState<Outcome>({});
  const query = useQuery({
    queryKey: keyOf(project, "queue", list, skipped),
    queryFn: () =>
      ok(
        api.POST("/api/projects/{project_id}/review/queue", {
          ...inProject(project),
          body: { list, count: 1, exclude: skipped },
        }),
      ),
    ...STEADY,
  });
  function onChanged(next: Outcome) {
    setOutcome(next);
    return query.refetch();
  }
  const content = (
    <Loaded query={query}>
      {({ cases: [found], counts }) =>
        found ? (
          <CaseEditor key={`${found.id} ${found.revision}`} {...{ found, onChanged }}>
            <Button onClick={() => setSkipped([...skipped, found.id])}>{t("Later", "稍后")}</Button>
          </CaseEditor>
        ) : counts[list] ? (
          <Empty
            title={t("Only those that you put off are left", "只剩下您推迟的句子")}
            action={<Button onClick={() => setSkipped([])}>{t("Show them", "查看")}</Button>}
          />
        ) : (
          <Empty
            title={t("Nothing is waiting", "没有待处理的句子")}
            action={
              <LinkButton href={`/projects/${project.id}/errors`}>
                {t("Look for errors that no one disputed", "查找无人提出异议的错误")}
              </LinkButton>
            }
          >
            {t(
              "A sentence comes here when people label it differently, when someone flags it, or when the project requires review.",
              "多人标注不一致、有人标记，或项目要求审核时，句子会出现在这里。",
            )}
          </Empty>
        )
      }
    </Loaded>
  );
  const lists = Object.entries(LISTS).map(([id, title]) => ({
    id,
    title: query.data ? `${title} ${format.number(query.data.counts[id])}` : title,
    content,
  }));
  return (
    <Page
      title={t("Review", "审核")}
      actions={<LastOutcome outcome={outcome} onUndone={() => setOutcome({})} />}
    >
      <ErrorNote error={outcome.conflict ?? (query.data && query.error)} />
      <Tabs
        tabs={[...lists, { id: "decided", title: t("Decided", "已裁定"), content: <History /> }]}
      />
    </Page>
  );
}

function History() {
  const project = useProject();
  const undo = useUndoDecision();
  return (
    <Card>
      <ErrorNote error={undo.error} />
      <CaseList
        name="decided"
        fetch={(page) =>
          ok(api.GET("/api/projects/{project_id}/review/decisions", asking(project, page)))
        }
        actions={({ decision }) =>
          decision && (
            <Button small busy={undo.isPending} onClick={() => undo.mutate(decision.id)}>
              {t("Undo", "撤销")}
            </Button>
          )
        }
      />
    </Card>
  );
}

function OneCase({ id }: { id: number }) {
  const project = useProject();
  const at = atSentence(project, id);
  const [outcome, setOutcome] = useState<Outcome>({});
  const query = useQuery({
    queryKey: keyOf(project, "case", id),
    queryFn: () => ok(api.GET("/api/projects/{project_id}/review/cases/{sentence_id}", at)),
    ...STEADY,
  });
  const check = useMutation({
    mutationFn: (is: boolean) => ok(is ? api.PUT(KNOWN_ANSWER, at) : api.DELETE(KNOWN_ANSWER, at)),
    onSuccess: () => refreshProject(project),
  });
  function onChanged(next: Outcome) {
    setOutcome(next);
    return queryClient.invalidateQueries({ queryKey: keyOf(project) });
  }
  return (
    <Page
      title={t("Review a sentence", "审核句子")}
      actions={
        <>
          {outcome.decision && <Badge tone="good">{t("Decided", "已裁定")}</Badge>}
          <LastOutcome
            outcome={{ decision: query.data?.decision?.id }}
            onUndone={() => setOutcome({})}
          />
          <Button onClick={() => history.back()}>{t("Back", "返回")}</Button>
        </>
      }
    >
      <ErrorNote error={outcome.conflict ?? check.error} />
      <Loaded query={query}>
        {(found) => (
          <CaseEditor key={`${found.id} ${found.revision}`} {...{ found, onChanged }}>
            {found.accepted && can(project, "manager") && (
              <Button onClick={() => check.mutate(!found.is_check)}>
                {found.is_check
                  ? t("Stop using as a known answer", "不再作为已知答案")
                  : t("Use as a known answer", "设为已知答案")}
              </Button>
            )}
          </CaseEditor>
        )}
      </Loaded>
    </Page>
  );
}

export default function ReviewPage() {
  const id = Number(useSearchParams()[0].get("sentence"));
  return <div className="review">{id ? <OneCase key={id} id={id} /> : <Queue />}</div>;
}
