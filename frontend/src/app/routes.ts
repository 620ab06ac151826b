import { type ComponentType, lazy } from "react";
import { t } from "../ui";
import type { Role } from "./project";

export interface ProjectRoute {
  /** Under /projects/:project. It may hold parameters, which `useParams()` reads. */
  path: string;
  /** The least role that sees the page. The API checks again. */
  role: Role;
  page: ComponentType;
  /** Without these, the page has no entry in the navigation. */
  group?: keyof typeof groups;
  title?: string;
  /** Drawn after the title for managers, to say that something there needs them. */
  badge?: ComponentType;
}

export const groups = {
  work: t("Work", "工作"),
  quality: t("Quality", "质量"),
  data: t("Data", "数据"),
  manage: t("Manage", "管理"),
};

/** A project's pages, in the order of the navigation. Each module's default export is its page. */
// biome-ignore format: one line for each page
export const projectRoutes: ProjectRoute[] = [

  // Work
  { path: "/dashboard", role: "reviewer", group: "work", title: t("Dashboard", "总览"), page: lazy(() => import("../curation/DashboardPage")) },
  { path: "/label", role: "annotator", group: "work", title: t("Label", "标注"), page: lazy(() => import("../labelling/LabelPage")) },
  { path: "/my-work", role: "annotator", group: "work", title: t("My work", "我的标注"), page: lazy(() => import("../labelling/MyWorkPage")) },
  { path: "/feedback", role: "annotator", group: "work", title: t("Feedback", "审核反馈"), page: lazy(() => import("../review/FeedbackPage")) },

  // Quality
  { path: "/review", role: "reviewer", group: "quality", title: t("Review", "审核"), page: lazy(() => import("../review/ReviewPage")) },
  { path: "/agreement", badge: lazy(() => import("../review/LowAgreementNotices")), role: "reviewer", group: "quality", title: t("Agreement", "一致性"), page: lazy(() => import("../review/AgreementPage")) },
  { path: "/errors", role: "reviewer", group: "quality", title: t("Likely errors", "疑似错误"), page: lazy(() => import("../review/ErrorsPage")) },

  // Data
  { path: "/corpus", role: "reviewer", group: "data", title: t("Corpus", "语料"), page: lazy(() => import("../curation/CorpusPage")) },
  { path: "/sentences/:sentence", role: "reviewer", page: lazy(() => import("../curation/SentencePage")) },
  { path: "/terms", role: "reviewer", group: "data", title: t("Terms", "术语"), page: lazy(() => import("../curation/TermsPage")) },
  { path: "/import", role: "manager", group: "data", title: t("Import", "导入"), page: lazy(() => import("../exchange/ImportPage")) },
  { path: "/import/:upload", role: "manager", page: lazy(() => import("../exchange/UploadPage")) },
  { path: "/export", role: "manager", group: "data", title: t("Export", "导出"), page: lazy(() => import("../exchange/ExportPage")) },

  // Manage
  { path: "/team", role: "manager", group: "manage", title: t("Team", "分工"), page: lazy(() => import("../review/TeamPage")) },
  { path: "/models", role: "manager", group: "manage", title: t("Models", "模型"), page: lazy(() => import("../learning/ModelsPage")) },
  { path: "/models/:number", role: "manager", page: lazy(() => import("../learning/VersionPage")) },
  { path: "/maintenance", role: "manager", group: "manage", title: t("Maintenance", "维护"), page: lazy(() => import("../curation/MaintenancePage")) },

  { path: "/settings", role: "manager", group: "manage", title: t("Settings", "设置"), page: lazy(() => import("../projects/SettingsPage")) },
];
