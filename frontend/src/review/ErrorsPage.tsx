import { useProject } from "../app/project";
import { Page, Tabs, t } from "../ui";
import { InconsistentTerms } from "./InconsistentTerms";
import { Suspects } from "./Suspects";

export default function ErrorsPage() {
  return (
    <Page
      title={t("Likely errors", "疑似错误")}
      lead={t(
        "Slips in accepted sentences, which no one disputed.",
        "已采纳的句子中无人提出异议的差错。",
      )}
    >
      <Tabs
        tabs={[
          {
            id: "terms",
            title: t("Inconsistent terms", "标法不一的词语"),
            content: <InconsistentTerms of="labels" />,
          },
          useProject().layers.includes("codes") && {
            id: "codes",
            title: t("Inconsistent codes", "编码不一的词语"),
            content: <InconsistentTerms of="codes" />,
          },
          {
            id: "suspects",
            title: t("Contested by models", "模型质疑的句子"),
            content: <Suspects />,
          },
        ]}
      />
    </Page>
  );
}
