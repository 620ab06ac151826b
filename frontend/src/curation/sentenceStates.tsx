import type { Schemas } from "../api/client";
import { Badge, t } from "../ui";
import type { Tone } from "../ui/feedback";

export type State = Schemas["FoundSentence"]["state"];

export const STATES: Record<State, { name: string; tone?: Tone }> = {
  accepted: { name: t("Accepted", "已采纳"), tone: "good" },
  disputed: { name: t("Disputed", "有分歧"), tone: "bad" },
  unreviewed: { name: t("Awaits review", "待审核"), tone: "warn" },
  partial: { name: t("Awaits another person", "待他人标注"), tone: "warn" },
  open: { name: t("Not labelled", "未标注") },
};

export const STATE_IDS = Object.keys(STATES) as State[];

export function StateBadge({ state }: { state: State }) {
  return <Badge tone={STATES[state].tone}>{STATES[state].name}</Badge>;
}
