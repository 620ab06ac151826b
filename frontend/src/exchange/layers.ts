import type { Schemas } from "../api/client";
import { t } from "../ui";

export type Layer = Schemas["ImportLayer"]["layer"];

export const LAYERS: Record<Layer, string> = {
  nesting: t("Nested spans", "嵌套"),
  attributes: t("Attributes", "属性"),
  codes: t("Codes", "编码"),
  relations: t("Relations", "关系"),
  categories: t("Categories", "类别"),
};
