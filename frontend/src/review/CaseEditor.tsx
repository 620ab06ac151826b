import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { ApiError, api, ok, type Schemas } from "../api/client";
import { useProject } from "../app/project";
import { change, type Draft, openDraft, overlaps, spansOf } from "../editor/draft";
import { isSubmitKey } from "../editor/keys";
import { type EditorHandle, SpanEditor } from "../editor/SpanEditor";
import { Seen } from "../editor/seen";
import { Badge, Button, CheckField, ErrorNote, Notice, t } from "../ui";
import { Aligned, type Lane, within } from "./Aligned";
import { lanesOf } from "./CaseList";
import { Background, Waiting } from "./CaseNotes";
import { atSentence, type Difference } from "./data";
import { Remark } from "./Remark";
import { SendBack } from "./SendBack";

const CASE = "/api/projects/{project_id}/review/cases/{sentence_id}";

const isConflict = (error: Error | null) => error instanceof ApiError && error.status === 409;

interface Props {
  found: Schemas["OpenCase"];
  /** The reviewer has dealt with the case. The editor takes no other decision until this ends. */
  onDone: (decision?: number) => Promise<unknown>;
  /** Fetch this same sentence again. */
  reload: () => Promise<unknown>;
  children?: ReactNode;
}

interface Words {
  comment: string;
  asExample: boolean;
}
const NO_WORDS: Words = { comment: "", asExample: false };

/**
 * Give it the sentence's id as its key. What was typed, and any refusal, then stay with that
 * sentence, while its spans start afresh whenever it changes.
 */
export function CaseEditor(props: Props) {
  const { found, reload } = props;
  const { labels_version } = useProject();
  const [words, setWords] = useState(NO_WORDS);
  const act = useMutation({
    mutationFn: (action: () => Promise<unknown>) => action(),
    onError: (error) => isConflict(error) && reload().catch(() => {}),
  });
  return (
    <>
      <ErrorNote error={act.error} />
      {isConflict(act.error) && found.accepted && found.lists.length === 0 && (
        <Notice>
          {t(
            "It is now accepted with the spans below, and needs nothing more from you.",
            "这句话现已按下方的标注采纳，无须您再处理。",
          )}
        </Notice>
      )}
      <Waiting found={found} />
      <Deciding
        key={`${found.revision} ${labels_version}`}
        {...props}
        {...{ words, setWords, act }}
      />
      <Background found={found} />
    </>
  );
}

interface DecidingProps extends Props {
  words: Words;
  setWords: (words: Words) => void;
  act: UseMutationResult<unknown, Error, () => Promise<unknown>>;
}

function Deciding({ found, onDone, reload, words, setWords, act, children }: DecidingProps) {
  const project = useProject();
  const at = atSentence(project, found.id);
  const [draft, setDraft] = useState(() => openDraft(found.proposal));
  // The spans of an accepted sentence stand already, so changing one needs no reading of the rest.
  const [seen] = useState(() => (found.accepted ? undefined : new Seen()));
  const editor = useRef<EditorHandle>(null);
  const [turn, setTurn] = useState(0);
  const { comment, asExample } = words;
  const lanes = lanesOf(found);
  const disputes = found.differences.filter(({ kind }) => kind !== "agreed");
  const active = disputes[turn % disputes.length];

  const flags = found.comments.filter(({ is_flag }) => is_flag);
  const last_comment = found.comments.at(-1)?.id ?? 0;

  function finish(decision?: number) {
    setWords(NO_WORDS);
    return onDone(decision);
  }
  async function decide(painted: Draft) {
    const body = {
      spans: spansOf(painted),
      revision: found.revision,
      labels_version: project.labels_version,
      last_comment,
      comment,
      as_example: asExample,
    };
    await finish((await ok(api.POST(CASE, { ...at, body }))).id);
  }
  async function say() {
    const body = { text: comment, is_flag: false };
    await ok(
      api.POST("/api/projects/{project_id}/sentences/{sentence_id}/comments", { ...at, body }),
    );
    setWords({ ...words, comment: "" });
    await reload();
  }
  async function clearFlags() {
    await ok(api.POST(`${CASE}/flags`, { ...at, body: { reply: comment, last_comment } }));
    await finish();
  }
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
      {flags.length > 0 && (
        <section className="card stack tight">
          {flags.map((flag) => (
            <Remark key={flag.id} {...flag} />
          ))}
        </section>
      )}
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
        <SendBack
          found={found}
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
        {found.held_out && <Badge>{t("Held-out", "留出")}</Badge>}
        <CheckField
          label={t("Add to the guidelines as an example", "同时作为示例加入标注指南")}
          checked={asExample}
          onChange={({ target }) => {
            setWords({ ...words, asExample: target.checked });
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
            onChange={({ target }) => setWords({ ...words, comment: target.value })}
            onKeyDown={({ nativeEvent }) => isSubmitKey(nativeEvent) && submit()}
          />
        </div>
        <Button disabled={!comment.trim() || act.isPending} onClick={() => act.mutate(say)}>
          {t("Comment without deciding", "仅评论，不裁定")}
        </Button>
      </div>
    </>
  );
}
