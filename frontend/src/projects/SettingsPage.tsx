import { AuditLog } from "../accounts/AuditLog";
import { useProject } from "../app/project";
import { Page, Tabs, TextArea, t } from "../ui";
import { GeneralSettings } from "./GeneralSettings";
import { Labels } from "./Labels";
import { Layers } from "./Layers";
import { Members } from "./Members";
import { SettingsForm } from "./SettingsForm";
import "./projects.css";

function Guidelines() {
  const version = useProject().guidelines_version;
  return (
    <SettingsForm name="guidelines" read={(value) => ({ guidelines: value("guidelines") })}>
      {({ guidelines }) => (
        <TextArea
          label={t(`Guidelines, version ${version}`, `标注规范（第 ${version} 版）`)}
          hint={t(
            "Annotators read this beside the text. Each annotation records the version that it followed.",
            "标注员可在文本旁阅读。每条标注都会记录当时的规范版本。",
          )}
          name="guidelines"
          rows={16}
          defaultValue={guidelines}
        />
      )}
    </SettingsForm>
  );
}

export default function SettingsPage() {
  const project = useProject();
  return (
    <Page title={t("Settings", "设置")}>
      <Tabs
        tabs={[
          { id: "labels", title: t("Labels", "标签"), content: <Labels /> },
          { id: "layers", title: t("Layers", "标注层"), content: <Layers /> },
          { id: "guidelines", title: t("Guidelines", "标注规范"), content: <Guidelines /> },
          { id: "members", title: t("Members", "成员"), content: <Members /> },
          { id: "general", title: t("Workflow", "流程"), content: <GeneralSettings /> },
          {
            id: "audit",
            title: t("Audit log", "审计日志"),
            content: <AuditLog project_id={project.id} />,
          },
        ]}
      />
    </Page>
  );
}
