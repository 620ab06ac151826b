import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { ApiError, api, ok, type Schemas } from "../api/client";
import { useProject } from "../app/project";
import { change, type Draft, openDraft, overlaps, spansOf } from "../editor/draft";
import { isSubmitKey } from "../editor/keys";
import { type EditorHandle, SpanEditor } from "../editor/SpanEditor";
import { Seen } from "../editor/seen";
import { Badge, Button, Card, CheckField, ErrorNote, format, t } from "../ui";
import { Aligned, type Lane, within } from "./Aligned";
import { Decided, lanesOf } from "./CaseList";
import { atSentence, type Difference } from "./data";
import { SendBack } from "./SendBack";

export interface Outcome {
  decision?: number;
  /** Someone else changed the sentence first. */
  conflict?: Error;
}

interface Props {
  found: Schemas["OpenCase"];
  /** The case has changed. The editor takes no other decision until this ends. */
  onChanged: (outcome: Outcome) => Promise<unknown>;
  children?: ReactNode;
}

export function CaseEditor({ found, onChanged, children }: Props) {
  const project = useProject();
  const at = atSentence(project, found.id);
  const [draft, setDraft] = useState(() => openDraft(found.proposal));
  // The spans of an accepted sentence stand already, so changing one needs no reading of the rest.
  const [seen] = useState(() => (found.accepted ? undefined : new Seen()));
  const editor = useRef<EditorHandle>(null);
  const [turn, setTurn] = useState(0);
  const [comment, setComment] = useState("");
  const [asExample, setAsExample] = useState(false);
  const lanes = lanesOf(found);
  const disputes = found.differences.filter(({ kind }) => kind !== "agreed");
  const active = disputes[turn % disputes.length];

  const act = useMutation({
    mutationFn: (action: () => Promise<Outcome | undefined>) => action(),
    onSuccess: (outcome) => onChanged(outcome ?? {}),
    onError: (conflict) =>
      conflict instanceof ApiError && conflict.status === 409 && onChanged({ conflict }),
  });
  async function decide(painted: Draft) {
    const body = {
      spans: spansOf(painted),
      revision: found.revision,
      comment,
      as_example: asExample,
    };
    const path = "/api/projects/{project_id}/review/cases/{sentence_id}";
    return { decision: (await ok(api.POST(path, { ...at, body }))).id };
  }
  async function say() {
    const body = { text: comment, is_flag: false };
    await ok(
      api.POST("/api/projects/{project_id}/sentences/{sentence_id}/comments", { ...at, body }),
    );
    setComment("");
    return {};
  }
  const clearFlags = () =>
    ok(api.DELETE("/api/projects/{project_id}/review/cases/{sentence_id}/flags", at));
  const submit = () => editor.current?.submit();

  function follow(difference: Difference, lane: Lane) {
    const others = draft.marks.filter((mark) => !overlaps(mark, difference));
    const marks = [...others, ...within(lane.spans, difference)].sort((a, b) => a.start - b.start);
    setDraft(change(draft, marks, difference.end));
    setTurn(disputes.indexOf(difference) + 1);
  }
  function onKey(key: string) {
    const lane = /^[1-9]$/.test(key) && lanes[Number(key) - 1];
    if (!active) return false;
    if (lane) follow(active, lane);
    else if (key === " ") setTurn(turn + 1);
    return Boolean(lane) || key === " ";
  }

  return (
    <>
      <ErrorNote error={act.error} />
      {disputes.length > 0 && (
        <section className="card stack tight">
          <Aligned {...found} {...{ lanes, active }} chosen={draft.marks} onPick={follow} />
          <p className="muted small">
            {t(
              "The proposal below follows the ticked lines. To follow someone else, press their number or click their line. Space goes to the next difference.",
              "下方的建议结果采用了打勾的标注。按数字键或点击某一行可改用他人的标注，空格键跳到下一处分歧。",
            )}
          </p>
        </section>
      )}
      <SpanEditor
        ref={editor}
        seen={seen}
        text={found.text}
        labels={project.labels}
        draft={draft}
        onChange={setDraft}
        onSubmit={(painted) => act.isPending || act.mutate(() => decide(painted))}
        onKey={onKey}
        warnPunctuation={project.warn_punctuation}
        pageKeys={[
          ["Enter", t("Decide", "裁定")],
          [
            "1 2",
            t("Follow that person (begin a command with 0)", "采用此人的标注（命令请以 0 开头）"),
          ],
          ["Space", t("Next difference", "下一处分歧")],
        ]}
      >
        <Button kind="primary" busy={act.isPending} onClick={submit}>
          {t("Decide", "裁定")} <kbd>Enter</kbd>
        </Button>
        <SendBack found={found} note={comment} onSent={() => onChanged({})} />
        {found.comments.some(({ is_flag }) => is_flag) && (
          <Button onClick={() => act.mutate(clearFlags)}>{t("Clear flag", "取消标记")}</Button>
        )}
        {children}
        <span className="grow" />
        {found.held_out && <Badge>{t("Held-out", "留出")}</Badge>}
        <CheckField
          label={t("Add to the guidelines as an example", "同时作为示例加入标注指南")}
          checked={asExample}
          onChange={({ target }) => {
            setAsExample(target.checked);
            target.blur(); // the editor's keys are silent while a field has the focus
          }}
        />
      </SpanEditor>
      <div className="row">
        <div className="grow">
          <input
            className="input"
            aria-label={t("Comment", "评论")}
            placeholder={t(
              "Why? The annotators see this with the decision.",
              "裁定理由（可选），标注员会随裁定一起看到",
            )}
            maxLength={5000}
            value={comment}
            onChange={(event) => setComment(event.target.value)}
            onKeyDown={({ nativeEvent }) => isSubmitKey(nativeEvent) && submit()}
          />
        </div>
        <Button disabled={!comment.trim() || act.isPending} onClick={() => act.mutate(say)}>
          {t("Comment without deciding", "仅评论，不裁定")}
        </Button>
      </div>
      <Background found={found} />
    </>
  );
}

function Background({ found }: Pick<Props, "found">) {
  const { comments, decision, surroundings } = found;
  return (
    <>
      {(decision || comments.length > 0) && (
        <Card>
          {decision && <Decided decision={decision} />}
          {comments.map(({ by, text, is_flag, created_at }, at) => (
            <p key={at} className="prose">
              {is_flag && <Badge tone="warn">{t("Flagged", "已标记")}</Badge>} <b>{by}</b> {text}{" "}
              <span className="muted small">{format.dateTime(created_at)}</span>
            </p>
          ))}
        </Card>
      )}
      {surroundings.length > 1 && (
        <Card title={t("Context", "上下文")}>
          <p className="muted" lang="zh-Hans">
            {surroundings.map(({ id, text }) => (id === found.id ? <b key={id}>{text}</b> : text))}
          </p>
        </Card>
      )}
    </>
  );
}
