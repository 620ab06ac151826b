/** Names and formats that the review pages share. */
import type { Schemas } from "../api/client";
import { format, t } from "../ui";
import type { Difference, Layer } from "./queries";

export const differenceNames: Record<Difference["kind"], string> = {
  agreed: t("Agreed", "一致"),
  label: t("Label", "标签不同"),
  boundary: t("Boundary", "边界不同"),
  missing: t("Missing", "漏标"),
};

export const layerNames: Record<Layer, string> = {
  span: t("Spans", "片段"),
  attribute: t("Attributes", "属性"),
  code: t("Codes", "编码"),
  relation: t("Relations", "关系"),
  category: t("Categories", "类别"),
};

/** The lists of the Review page, in the order of its tabs. */
export const LISTS = {
  disputed: t("Disagreements", "分歧"),
  unreviewed: t("To review", "待审核"),
  flagged: t("Flagged", "已标记"),
  sent_back: t("Sent back", "已退回"),
};

export const NOT_DEFINED = t("not defined", "无定义");

export const formatInterval = (interval: number[] | null, show = format.score) =>
  interval ? interval.map((end) => show(end)).join(" – ") : "";

export const roundName = ({ number, name }: { number: number; name?: string }) =>
  t(`Round ${number}`, `第 ${number} 轮`) + (name ? ` · ${name}` : "");

/** The versions of the guidelines that a round's work was done under. */
export const guidelinesVersions = (round: Schemas["Round"]) =>
  round.guidelines_versions.map((version) => `v${version}`).join(t(", ", "、"));
