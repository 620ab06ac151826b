import { Page, Tabs, t } from "../ui";
import { EffortReport } from "./EffortReport";
import { Overview } from "./Overview";
import { TermLists } from "./TermLists";
import { TrainingPlanForm } from "./TrainingPlanForm";
import { TryModel } from "./TryModel";
import { Versions } from "./Versions";

export default function ModelsPage() {
  return (
    <Page
      title={t("Models", "模型")}
      lead={t(
        "They learn from accepted sentences by themselves, and their suggestions reach the editor.",
        "模型自动从已确认的句子中学习，其建议会直接出现在标注页。",
      )}
    >
      <Tabs
        tabs={[
          { id: "training", title: t("Training", "训练"), content: <Overview /> },
          { id: "versions", title: t("Versions", "版本"), content: <Versions /> },
          { id: "try", title: t("Try it", "试用"), content: <TryModel /> },
          { id: "benefit", title: t("Benefit", "收益"), content: <EffortReport /> },
          { id: "terms", title: t("Term lists", "术语表"), content: <TermLists /> },
          {
            id: "plan",
            title: t("Model and schedule", "模型与计划"),
            content: <TrainingPlanForm />,
          },
        ]}
      />
    </Page>
  );
}
