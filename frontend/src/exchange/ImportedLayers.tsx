import type { Schemas } from "../api/client";
import { LAYER_NAMES } from "../projects/layerNames";
import { Badge, Card, CheckField, format, t } from "../ui";
import type { Editing } from "./UploadSummary";
import type { Summary } from "./uploads";

type Layer = keyof typeof LAYER_NAMES;

interface Props {
  summary: Summary;
  editing?: Editing;
}

const joined = (names: string[]) => names.join(t(", ", "、"));

function Fate({ row, isPreview }: { row: Schemas["ImportLayer"]; isPreview: boolean }) {
  if (row.is_left_out) return <Badge>{t("Left out", "不导入")}</Badge>;
  if (!row.is_new) return null;
  return (
    <Badge tone="good">
      {isPreview ? t("Will be turned on", "将启用") : t("Turned on", "已启用")}
    </Badge>
  );
}

/** The layers that the files have, those that they lack, and where they exceed the schema. */
export function ImportedLayers({ summary, editing }: Props) {
  const { layers = [], misfits = [], unknown_layers = [] } = summary;
  const choices = editing?.choices;
  const asSuggestions = choices?.mode === "suggestions";
  const kept = choices?.layers ?? (Object.keys(LAYER_NAMES) as Layer[]);
  const keep = (layer: Layer, wanted: boolean) =>
    editing?.change({ layers: [...kept.filter((k) => k !== layer), ...(wanted ? [layer] : [])] });
  const unknown = joined(
    [
      ...unknown_layers.map((name) =>
        name === "spans" ? t("Entities", "实体") : LAYER_NAMES[name],
      ),
      summary.unknown_attributes ?? "",
    ].filter(Boolean),
  );
  if (layers.length + misfits.length === 0 && !unknown && !choices?.complete) return null;
  return (
    <Card
      title={t("Layers", "标注层")}
      lead={
        asSuggestions
          ? t("A suggestion is an outer span and its label.", "建议只包含外层标注及其标签。")
          : editing &&
            layers.length > 0 &&
            t("Untick one to leave it out.", "取消勾选即不导入该层。")
      }
    >
      {layers.length > 0 && (
        <ul className="imported-layers">
          {layers.map((row) => (
            <li key={row.layer}>
              <label className="check">
                <input
                  type="checkbox"
                  disabled={!editing || asSuggestions}
                  checked={editing ? !asSuggestions && kept.includes(row.layer) : !row.is_left_out}
                  onChange={({ target }) => keep(row.layer, target.checked)}
                />
                {LAYER_NAMES[row.layer]} <strong>{format.number(row.count)}</strong>
              </label>
              <Fate row={row} isPreview={Boolean(editing)} />
            </li>
          ))}
        </ul>
      )}
      {misfits.length > 0 && (
        <div>
          <p>
            {t("Beyond what the project's labels applied to: ", "超出项目标签原有适用范围的标注：")}
            {joined(misfits.map(({ use, count }) => `${use} × ${format.number(count)}`))}
          </p>
          {editing && (
            <CheckField
              label={t("Allow these in the project from now on", "今后在项目中允许这些用法")}
              hint={t("They are imported either way.", "无论是否勾选，这些标注都会导入。")}
              checked={Boolean(choices?.create_labels && !choices.keep_schema)}
              onChange={({ target }) =>
                editing.change({ keep_schema: !target.checked, create_labels: true })
              }
            />
          )}
        </div>
      )}
      {(unknown || choices?.complete) && (
        <div>
          {unknown && (
            <p>
              {t(
                `Not in the files, so still to be marked in their sentences: ${unknown}.`,
                `文件中没有这些内容，其句子仍需补标：${unknown}。`,
              )}
            </p>
          )}
          {editing && (
            <CheckField
              label={t("The files were labelled for every layer", "这些文件已按所有标注层标完")}
              hint={t(
                "Only if someone looked for what they lack, and found none.",
                "仅当确有人查找过、且其中没有这些内容时才勾选。",
              )}
              checked={Boolean(choices?.complete)}
              onChange={({ target }) => editing.change({ complete: target.checked })}
            />
          )}
        </div>
      )}
    </Card>
  );
}
