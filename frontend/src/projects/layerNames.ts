import type { Project } from "../app/project";
import { t } from "../ui";

export const LAYER_NAMES: Record<Project["layers"][number], string> = {
  nesting: t("Nesting", "嵌套"),
  attributes: t("Attributes", "属性"),
  codes: t("Codes", "编码"),
  relations: t("Relations", "关系"),
  categories: t("Categories", "类别"),
};
