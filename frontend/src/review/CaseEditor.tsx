import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { ApiError, api, ok, type Schemas } from "../api/client";
import { useProject } from "../app/project";
import { type Draft, openDraft, replaceMarkup } from "../editor/draft";
import { isSubmitKey } from "../editor/keys";
import { type EditorHandle, SpanEditor } from "../editor/SpanEditor";
import { SeenText } from "../editor/seenText";
import { fromApi, toApi } from "../markup";
import { Badge, Button, CheckField, ErrorNote, Notice, t } from "../ui";
import { AlignedAnswers } from "./AlignedAnswers";
import { CaseComment } from "./CaseComment";
import { answerRows } from "./CaseList";
import { CaseBackground, WaitingNotice } from "./CaseNotes";
import { Choices } from "./choosing";
import { type AnswerRow, rowsWithSay } from "./DisputeRow";
import { atSentence, type Difference } from "./queries";
import { SendBack } from "./SendBack";

const CASE_PATH = "/api/projects/{project_id}/review/cases/{sentence_id}";

const isConflict = (error: Error | null) => error instanceof ApiError && error.status === 409;

interface Props {
  reviewCase: Schemas["OpenCase"];
  /** Called once the case is dealt with. The editor takes no other decision until it resolves. */
  onDone: (decision?: number) => Promise<unknown>;
  /** Fetch this same sentence again. */
  reload: () => Promise<unknown>;
  children?: ReactNode;
}

interface CommentDraft {
  comment: string;
  asExample: boolean;
}
const NO_COMMENT: CommentDraft = { comment: "", asExample: false };

/**
 * A reviewer's editor for one sentence. Its React key must be the sentence's id: a typed comment
 * and an error then stay with the sentence, while the draft restarts if the case or labels change.
 */
export function CaseEditor(props: Props) {
  const { reviewCase, reload } = props;
  const { labels_version } = useProject();
  const [commentDraft, setCommentDraft] = useState(NO_COMMENT);
  const act = useMutation({
    mutationFn: (action: () => Promise<unknown>) => action(),
    onError: (error) => isConflict(error) && reload().catch(() => {}),
  });
  return (
    <>
      <ErrorNote error={act.error} />
      {isConflict(act.error) && reviewCase.accepted && reviewCase.lists.length === 0 && (
        <Notice>
          {t(
            "It is now accepted with the spans below, and needs nothing more from you.",
            "这句话现已按下方的标注采纳，无须您再处理。",
          )}
        </Notice>
      )}
      <WaitingNotice reviewCase={reviewCase} />
      <DecisionForm
        key={`${reviewCase.revision} ${labels_version}`}
        {...props}
        {...{ commentDraft, setCommentDraft, act }}
      />
      <CaseBackground reviewCase={reviewCase} />
    </>
  );
}

interface DecisionFormProps extends Props {
  commentDraft: CommentDraft;
  setCommentDraft: (commentDraft: CommentDraft) => void;
  act: UseMutationResult<unknown, Error, () => Promise<unknown>>;
}

function DecisionForm({
  reviewCase,
  onDone,
  reload,
  commentDraft,
  setCommentDraft,
  act,
  children,
}: DecisionFormProps) {
  const project = useProject();
  const at = atSentence(project, reviewCase.id);
  const [draft, setDraft] = useState(() => openDraft(fromApi(reviewCase.proposal)));
  // The spans of an accepted sentence stand already, so changing one needs no reading of the rest.
  const [seen] = useState(() => (reviewCase.accepted ? undefined : new SeenText()));
  const editor = useRef<EditorHandle>(null);
  const [disputeIndex, setDisputeIndex] = useState(0);
  const { comment, asExample } = commentDraft;
  const rows = answerRows(reviewCase);
  const disputes = reviewCase.differences.filter(({ kind }) => kind !== "agreed");
  const choices = new Choices(draft, reviewCase.differences, project);
  const turn = disputeIndex % disputes.length;
  const active = [...disputes.slice(turn), ...disputes].find(choices.isOpen);

  const flags = reviewCase.comments.filter(({ is_flag }) => is_flag);
  const last_comment = reviewCase.comments.at(-1)?.id ?? 0;

  function finish(decision?: number) {
    setCommentDraft(NO_COMMENT);
    return onDone(decision);
  }
  async function decide(painted: Draft) {
    const body = {
      ...toApi(painted.markup),
      revision: reviewCase.revision,
      labels_version: project.labels_version,
      keep_unknown: true,
      last_comment,
      comment,
      as_example: asExample,
    };
    await finish((await ok(api.POST(CASE_PATH, { ...at, body }))).id);
  }
  async function sendComment() {
    const body = { text: comment, is_flag: false };
    await ok(
      api.POST("/api/projects/{project_id}/sentences/{sentence_id}/comments", { ...at, body }),
    );
    setCommentDraft({ ...commentDraft, comment: "" });
    await reload();
  }
  async function clearFlags() {
    await ok(api.POST(`${CASE_PATH}/flags`, { ...at, body: { reply: comment, last_comment } }));
    await finish();
  }
  const submit = () => editor.current?.submit();

  function follow(difference: Difference, row: AnswerRow) {
    setDraft(replaceMarkup(draft, choices.follow(difference, row.markup, row.unknownLabels)));
    setDisputeIndex(disputes.indexOf(difference) + 1);
  }
  function onKey(key: string) {
    const row = /^[1-9]$/.test(key) && rows[Number(key) - 1];
    if (!active) return false;
    if (row && rowsWithSay(rows, active).includes(row)) follow(active, row);
    else if (key === " ") setDisputeIndex(disputes.indexOf(active) + 1);
    return Boolean(row) || key === " ";
  }

  return (
    <>
      {flags.length > 0 && (
        <section className="card stack tight">
          {flags.map((flag) => (
            <CaseComment key={flag.id} {...flag} />
          ))}
        </section>
      )}
      {disputes.length > 0 && (
        <section className="card stack tight">
          <AlignedAnswers {...reviewCase} {...{ rows, active }} chosen={choices} onPick={follow} />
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
        text={reviewCase.text}
        sentenceId={reviewCase.id}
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
        <SendBack
          reviewCase={reviewCase}
          note={comment}
          lastComment={last_comment}
          onSent={() => act.mutate(finish)}
        />
        {flags.length > 0 && (
          <Button disabled={act.isPending} onClick={() => act.mutate(clearFlags)}>
            {comment.trim()
              ? t("Reply and clear flag", "回复并取消标记")
              : t("Clear flag", "取消标记")}
          </Button>
        )}
        {children}
        <span className="grow" />
        {reviewCase.held_out && <Badge>{t("Held-out", "留出")}</Badge>}
        <CheckField
          label={t("Add to the guidelines as an example", "同时作为示例加入标注指南")}
          checked={asExample}
          onChange={({ target }) => {
            setCommentDraft({ ...commentDraft, asExample: target.checked });
            target.blur(); // the editor's keys are silent while a field has the focus
          }}
        />
      </SpanEditor>
      <div className="row">
        <div className="grow">
          <input
            className="input"
            aria-label={t("Comment", "评论")}
            placeholder={
              flags.length > 0
                ? t(
                    "Your reply. It goes to whoever flagged this.",
                    "您的回复（可选），提出标记的人会看到",
                  )
                : t(
                    "Why? The annotators see this with the decision.",
                    "裁定理由（可选），标注员会随裁定一起看到",
                  )
            }
            maxLength={5000}
            value={comment}
            data-unsaved={comment.trim() ? true : undefined}
            onChange={({ target }) => setCommentDraft({ ...commentDraft, comment: target.value })}
            onKeyDown={({ nativeEvent }) => isSubmitKey(nativeEvent) && submit()}
          />
        </div>
        <Button disabled={!comment.trim() || act.isPending} onClick={() => act.mutate(sendComment)}>
          {t("Comment without deciding", "仅评论，不裁定")}
        </Button>
      </div>
    </>
  );
}
