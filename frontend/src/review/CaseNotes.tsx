import type { Schemas } from "../api/client";
import { Card, Notice, t } from "../ui";
import { CaseComment } from "./CaseComment";
import { DecisionSummary } from "./CaseList";

interface Props {
  reviewCase: Schemas["OpenCase"];
}

/** What the sentence waits for, where its spans alone do not tell. */
export function WaitingNotice({ reviewCase }: Props) {
  const people = reviewCase.answers.filter(({ sent_back }) => sent_back);
  const names = people.map(({ name }) => name).join(t(", ", "、"));
  if (names) {
    return (
      <Notice>
        {t(
          `Sent back to ${names}, and not yet saved again. Deciding it now ends the send-back.`,
          `已退回给 ${names}，尚未重新保存。现在裁定即结束退回。`,
        )}
      </Notice>
    );
  }
  if (reviewCase.in_pass) {
    return (
      <Notice>
        {t(
          "This sentence is accepted already. What a pass has added to it counts once you decide.",
          "这句话此前已被采纳。补标的内容经您裁定后生效。",
        )}
      </Notice>
    );
  }
  if (reviewCase.state === "partial" && reviewCase.lists.includes("unreviewed")) {
    return (
      <Notice>
        {t(
          "This sentence lacks an answer, but everyone in the team has labelled it or seen the others. Decide it, or invite another annotator.",
          "这句话还缺一份标注，但团队里的人都已标注过或看过他人的答案。请您裁定，或再邀请一位标注员。",
        )}
      </Notice>
    );
  }
  return (
    reviewCase.withheld && (
      <Notice>
        {t(
          "This sentence still waits for an annotator. Since you have seen the answers, it will not be dealt to you. Deciding it ends the wait.",
          "这句话仍在等待标注。您已看过现有答案，因此不会再分给您标注。裁定后即不再等待。",
        )}
      </Notice>
    )
  );
}

/** The last decision, comments and context. Open flags go above the editor, as deciding closes them. */
export function CaseBackground({ reviewCase }: Props) {
  const { decision, surroundings } = reviewCase;
  const comments = reviewCase.comments.filter(({ is_flag }) => !is_flag);
  return (
    <>
      {(decision || comments.length > 0) && (
        <Card>
          {decision && <DecisionSummary decision={decision} />}
          {comments.map((comment) => (
            <CaseComment key={comment.id} {...comment} />
          ))}
        </Card>
      )}
      {surroundings.length > 1 && (
        <Card title={t("Context", "上下文")}>
          <p className="muted" lang="zh-Hans">
            {surroundings.map(({ id, text }) =>
              id === reviewCase.id ? <b key={id}>{text}</b> : text,
            )}
          </p>
        </Card>
      )}
    </>
  );
}
