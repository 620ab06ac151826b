import { useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import { inProject, useProject } from "../app/project";
import { useUser } from "../app/session";
import { Card, EditForm, type FieldValue, Loaded, SelectField, TextField, t } from "../ui";
import { refreshLearning, useLearning } from "./queries";

type Plan = Schemas["TrainingPlan"];

const TO_UTC = new Date().getTimezoneOffset();

/** Moves "HH:MM" by some minutes, round the clock. */
function shiftTime(time: string, minutes: number) {
  const moment = Date.parse(`2000-01-01T${time.slice(0, 5)}Z`) + minutes * 60_000;
  return new Date(moment).toISOString().slice(11, 16);
}

function Fields({ plan, choices }: Pick<Schemas["Learning"], "plan" | "choices">) {
  const { is_admin } = useUser();
  const [model, setModel] = useState(plan.model);
  const [schedule, setSchedule] = useState(plan.schedule);
  const chosen = choices.find(({ name }) => name === model);
  const options = (main: boolean) =>
    choices
      .filter((choice) => choice.main === main)
      .map(({ name, needs_encoder }) => (
        <option key={name} disabled={needs_encoder && !is_admin && name !== plan.model}>
          {name}
        </option>
      ));
  return (
    <div className="columns">
      <Card
        title={t("Main model", "主模型")}
        lead={t(
          "Its finds are pooled with those of the lexicon and the quick CRF.",
          "其结果会与词典、快速 CRF 的结果合并。",
        )}
      >
        <SelectField
          label={t("Model", "模型")}
          name="model"
          value={model}
          onChange={(event) => setModel(event.target.value)}
          hint={chosen?.description}
        >
          {options(true)}
          <optgroup label={t("The papers' variants", "论文中的变体")}>{options(false)}</optgroup>
        </SelectField>
        {/* Hidden fields stay in the form, so that hiding one does not count as emptying it. */}
        <div hidden={!chosen?.needs_encoder}>
          <TextField
            label={t("Pretrained encoder", "预训练编码器")}
            name="encoder"
            defaultValue={plan.encoder}
            readOnly={!is_admin}
            placeholder="hfl/chinese-roberta-wwm-ext"
            hint={t(
              "A Hugging Face name, which the server downloads, or a folder on the server. Only an admin sets it.",
              "Hugging Face 模型名（由服务器下载），或服务器上的文件夹。仅管理员可设置。",
            )}
          />
        </div>
      </Card>
      <Card
        title={t("Schedule", "训练计划")}
        lead={t(
          "For the main model. The quick one always keeps up by itself.",
          "仅针对主模型；快速模型始终自动更新。",
        )}
      >
        <SelectField
          label={t("Train", "何时训练")}
          name="schedule"
          value={schedule}
          onChange={(event) => setSchedule(event.target.value as Plan["schedule"])}
        >
          <option value="new_data">{t("Whenever enough is new", "新增数据足够时")}</option>
          <option value="daily">{t("Once a day", "每天一次")}</option>
          <option value="manual">{t("Only when asked", "仅手动")}</option>
        </SelectField>
        {schedule === "daily" && (
          <TextField
            type="time"
            label={t("At", "时间")}
            name="daily_at"
            required
            defaultValue={shiftTime(plan.daily_at ?? "00:00", -TO_UTC)}
            hint={t(
              "Your local time. A site that was off then catches up when it starts.",
              "按本地时间。若届时站点未运行，启动后会补上。",
            )}
          />
        )}
        <div hidden={schedule === "manual"}>
          <TextField
            type="number"
            min={1}
            label={t("New sentences needed", "所需新增句数")}
            name="new_sentences"
            defaultValue={plan.new_sentences ?? ""}
            placeholder={t("Automatic", "自动")}
            hint={
              schedule === "daily"
                ? t("If empty, one is enough.", "留空则有一句即可。")
                : t(
                    "If empty: 100 at first, then half as many again each time.",
                    "留空则首次为 100 句，之后每增加一半训练一次。",
                  )
            }
          />
        </div>
      </Card>
    </div>
  );
}

function readPlan(value: FieldValue): Plan {
  const schedule = value("schedule") as Plan["schedule"];
  return {
    model: value("model"),
    schedule,
    encoder: value("encoder"),
    daily_at: schedule === "daily" ? shiftTime(value("daily_at") || "00:00", TO_UTC) : undefined,
    new_sentences: Number(value("new_sentences")) || null,
  };
}

export function TrainingPlanForm() {
  const project = useProject();
  async function save(body: Schemas["PatchedTrainingPlanEditRequest"]) {
    await ok(api.PATCH("/api/projects/{project_id}/learning", { ...inProject(project), body }));
    await refreshLearning(project);
  }
  return (
    <Loaded query={useLearning()}>
      {({ plan, choices }) => (
        <EditForm name="plan" saved={plan} read={readPlan} save={save}>
          {(shown) => <Fields plan={shown} choices={choices} />}
        </EditForm>
      )}
    </Loaded>
  );
}
