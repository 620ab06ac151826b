import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useSearchParams } from "wouter";
import { api, ok, queryClient } from "../api/client";
import { can, inProject, type Project, refreshProject, useProject } from "../app/project";
import {
  Badge,
  Button,
  Card,
  Empty,
  ErrorNote,
  format,
  LinkButton,
  mayLeave,
  Page,
  Tabs,
  t,
} from "../ui";
import { CaseEditor } from "./CaseEditor";
import { CaseList } from "./CaseList";
import { atSentence, reviewKey, withQuery } from "./queries";
import { useUndoDecision, WHAT_UNDO_DOES } from "./useUndoDecision";
import { LoadedWithLabels, withLabels } from "./withLabels";
import { LISTS } from "./wording";

const KNOWN_ANSWER = "/api/projects/{project_id}/review/known-answers/{sentence_id}";
type List = keyof typeof LISTS;

/** A case must not be swapped under the reviewer's hands, nor shown again from the cache. */
const NO_REFETCH = { refetchOnWindowFocus: false, refetchOnReconnect: false, gcTime: 0 };

const fetchCase = (project: Project, id: number) =>
  ok(api.GET("/api/projects/{project_id}/review/cases/{sentence_id}", atSentence(project, id)));

interface UndoProps {
  decision?: number;
  /** Asked before undoing. False cancels. */
  confirm?: () => boolean;
  onUndone: () => void;
}

function UndoLast({ decision, confirm = () => true, onUndone }: UndoProps) {
  const undo = useUndoDecision(onUndone);
  return (
    <>
      {undo.error && <Badge tone="bad">{undo.error.message}</Badge>}
      {decision && (
        <Button
          title={WHAT_UNDO_DOES}
          busy={undo.isPending}
          onClick={() => confirm() && undo.mutate(decision)}
        >
          {t("Undo last decision", "撤销上一个裁定")}
        </Button>
      )}
    </>
  );
}

function Queue() {
  const project = useProject();
  const tab = useSearchParams()[0].get("tab") ?? "";
  const list = Object.hasOwn(LISTS, tab) ? (tab as List) : "disputed";
  const [skipped, setSkipped] = useState<number[]>([]);
  const [decision, setDecision] = useState<number>();
  // The server records a dealt case as seen by the reviewer, so the Decided tab asks for none.
  const body = { list, count: tab === "decided" ? 0 : 1, exclude: skipped } as const;
  const queryKey = reviewKey(project, "queue", body);
  const deal = (count: number) =>
    ok(
      api.POST("/api/projects/{project_id}/review/queue", {
        ...inProject(project),
        body: { ...body, count },
      }),
    );
  const query = useQuery({
    queryKey,
    queryFn: () => withLabels(project, () => deal(body.count)),
    ...NO_REFETCH,
  });
  function onDone(made?: number) {
    setDecision(made ?? decision);
    return query.refetch();
  }
  async function reload(id: number) {
    const again = async () => ({ ...(await deal(0)), cases: [await fetchCase(project, id)] });
    queryClient.setQueryData(queryKey, await withLabels(project, again));
  }
  const content = (
    <LoadedWithLabels query={query}>
      {({ cases: [reviewCase], counts }) =>
        reviewCase ? (
          <CaseEditor
            key={reviewCase.id}
            {...{ reviewCase, onDone }}
            reload={() => reload(reviewCase.id)}
          >
            {reviewCase.lists.includes(list) ? (
              <Button onClick={() => mayLeave() && setSkipped([...skipped, reviewCase.id])}>
                {t("Later", "稍后")}
              </Button>
            ) : (
              <Button onClick={() => mayLeave() && query.refetch()}>
                {t("Next case", "下一句")}
              </Button>
            )}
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
            {list === "sent_back"
              ? t(
                  "A sentence is here from when it is sent back until it is saved again or decided.",
                  "句子被退回后会列在这里，直到重新保存或被裁定。",
                )
              : t(
                  "A sentence comes here when people label it differently, when someone flags it, or when the project requires review.",
                  "多人标注不一致、有人标记，或项目要求审核时，句子会出现在这里。",
                )}
          </Empty>
        )
      }
    </LoadedWithLabels>
  );
  const lists = Object.entries(LISTS).map(([id, title]) => ({
    id,
    title: query.data ? `${title} ${format.number(query.data.counts[id])}` : title,
    content,
  }));
  return (
    <Page
      title={t("Review", "审核")}
      actions={
        <UndoLast decision={decision} confirm={mayLeave} onUndone={() => setDecision(undefined)} />
      }
    >
      <ErrorNote error={query.data && query.error} />
      <Tabs
        tabs={[
          ...lists,
          { id: "decided", title: t("Decided", "已裁定"), content: <DecidedList /> },
        ]}
      />
    </Page>
  );
}

function DecidedList() {
  const project = useProject();
  const undo = useUndoDecision();
  return (
    <Card>
      <p className="muted small">{WHAT_UNDO_DOES}</p>
      <ErrorNote error={undo.error} />
      <CaseList
        name="decided"
        fetch={(page) =>
          ok(api.GET("/api/projects/{project_id}/review/decisions", withQuery(project, page)))
        }
        decisionActions={({ id }) => (
          <Button small busy={undo.isPending} onClick={() => undo.mutate(id)}>
            {t("Undo", "撤销")}
          </Button>
        )}
      />
    </Card>
  );
}

function OneCase({ id }: { id: number }) {
  const project = useProject();
  const at = atSentence(project, id);
  const [isDecided, setIsDecided] = useState(false);
  const query = useQuery({
    queryKey: reviewKey(project, "case", id),
    queryFn: () => withLabels(project, () => fetchCase(project, id)),
    ...NO_REFETCH,
  });
  const check = useMutation({
    mutationFn: (is: boolean) => ok(is ? api.PUT(KNOWN_ANSWER, at) : api.DELETE(KNOWN_ANSWER, at)),
    onSuccess: () => refreshProject(project),
  });
  const reload = () => queryClient.invalidateQueries({ queryKey: reviewKey(project) });
  function onDone(decision?: number) {
    setIsDecided(decision !== undefined);
    return reload();
  }
  return (
    <Page
      title={t("Review a sentence", "审核句子")}
      actions={
        <>
          {isDecided && <Badge tone="good">{t("Decided", "已裁定")}</Badge>}
          <UndoLast decision={query.data?.decision?.id} onUndone={() => setIsDecided(false)} />
          <Button onClick={() => history.back()}>{t("Back", "返回")}</Button>
        </>
      }
    >
      <ErrorNote error={check.error ?? (query.data && query.error)} />
      <LoadedWithLabels query={query}>
        {(reviewCase) => (
          <CaseEditor {...{ reviewCase, onDone, reload }}>
            {reviewCase.accepted && can(project, "manager") && (
              <Button onClick={() => check.mutate(!reviewCase.is_check)}>
                {reviewCase.is_check
                  ? t("Stop using as a known answer", "不再作为已知答案")
                  : t("Use as a known answer", "设为已知答案")}
              </Button>
            )}
          </CaseEditor>
        )}
      </LoadedWithLabels>
    </Page>
  );
}

export default function ReviewPage() {
  const id = Number(useSearchParams()[0].get("sentence"));
  return <div className="review">{id ? <OneCase key={id} id={id} /> : <Queue />}</div>;
}
