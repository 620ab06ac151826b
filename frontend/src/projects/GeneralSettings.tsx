import { CheckField, SelectField, TextField, t } from "../ui";
import { type Settings, SettingsForm } from "./SettingsForm";

const asPercent = (share: number) => Number((share * 100).toFixed(2));

export function GeneralSettings() {
  return (
    <SettingsForm
      name="workflow"
      read={(value) => ({
        name: value("name"),
        order: value("order") as Settings["order"],
        overlap_people: Number(value("overlap_people")) || null,
        overlap_share: Number(value("overlap_share")) / 100,
        check_share: Number(value("check_share")) / 100,
        require_review: Boolean(value("require_review")),
        warn_punctuation: Boolean(value("warn_punctuation")),
      })}
    >
      {(project) => (
        <div className="columns">
          <div className="stack">
            <h2>{t("Labelling", "标注")}</h2>
            <TextField
              label={t("Project name", "项目名称")}
              name="name"
              defaultValue={project.name}
              required
            />
            <SelectField
              label={t("Order of the queue", "队列顺序")}
              hint={t(
                "“Most informative first” deals the sentences from which the model learns most.",
                "“最有价值优先”会先分发对模型帮助最大的句子。",
              )}
              name="order"
              defaultValue={project.order}
            >
              <option value="active">
                {t("Most informative first (active learning)", "最有价值优先（主动学习）")}
              </option>
              <option value="random">{t("Random", "随机")}</option>
              <option value="file">{t("As in the files", "按文件顺序")}</option>
            </SelectField>
            <CheckField
              label={t("Warn on punctuation inside a span", "标注中含标点时提醒")}
              hint={t(
                "It is only a warning: the span can still be saved.",
                "仅作提醒，不影响保存。",
              )}
              name="warn_punctuation"
              defaultChecked={project.warn_punctuation}
            />
            <CheckField
              label={t("Review every annotation", "所有标注均须审核")}
              hint={t(
                "Otherwise only disagreements wait for a reviewer.",
                "不勾选时，只有分歧需要审核。",
              )}
              name="require_review"
              defaultChecked={project.require_review}
            />
          </div>
          <div className="stack">
            <h2>{t("Sharing the work", "分工")}</h2>
            <TextField
              label={t("People for each shared sentence", "每个重复标注句的人数")}
              hint={t(
                "Leave it empty for two, once the project has two annotators. They never see each other's answers.",
                "留空表示：项目有两名标注员后即为两人。彼此看不到对方的答案。",
              )}
              name="overlap_people"
              type="number"
              min={1}
              max={20}
              placeholder={t("Automatic", "自动")}
              defaultValue={project.overlap_people ?? ""}
            />
            <TextField
              label={t("Shared sentences (%)", "重复标注比例（%）")}
              hint={t(
                "Agreement is measured on these. Held-out sentences are always shared.",
                "一致性据此计算。留出的测试句总是重复标注。",
              )}
              name="overlap_share"
              type="number"
              min={0}
              max={100}
              step="any"
              required
              defaultValue={asPercent(project.overlap_share)}
            />
            <TextField
              label={t("Check sentences (%)", "抽查句比例（%）")}
              hint={t(
                "Sentences with known answers are mixed in unannounced, while there are any.",
                "若设有已知答案的句子，会按此比例不加提示地混入队列。",
              )}
              name="check_share"
              type="number"
              min={0}
              max={50}
              step="any"
              required
              defaultValue={asPercent(project.check_share)}
            />
          </div>
        </div>
      )}
    </SettingsForm>
  );
}
