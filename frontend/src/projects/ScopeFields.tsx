/** The span labels that an attribute or codes apply to, and the pairs that a relation joins. */
import { useState } from "react";
import { type Label, type LayerLabel, useProject } from "../app/project";
import { Button, type FieldValue, LabelChip, labelName, t } from "../ui";

export function AppliesToField({ chosen }: { chosen?: number[] | null }) {
  const { labels } = useProject();
  return (
    <fieldset className="field">
      <legend>{t("Applies to", "适用的标签")}</legend>
      <div className="choices">
        {labels.map((label) => (
          <label key={label.id} className="check">
            <input
              type="checkbox"
              name={`applies to ${label.id}`}
              defaultChecked={chosen?.includes(label.id)}
            />
            <LabelChip label={label} />
          </label>
        ))}
      </div>
      <span className="muted small">
        {t("With none ticked, it applies to every label.", "都不勾选，则适用于所有标签。")}
      </span>
    </fieldset>
  );
}

export function readAppliesTo(value: FieldValue, labels: Label[]) {
  const ticked = labels.map(({ id }) => id).filter((id) => value(`applies to ${id}`));
  return ticked.length > 0 ? ticked : null;
}

const replaced = <T,>(items: T[], at: number, item: T) =>
  items.map((each, index) => (index === at ? item : each));

const ENDS = [t("From", "起点"), t("To", "终点")];

/** A row for each pair, and always an empty one after them. */
export function PairsField({ chosen }: { chosen?: number[][] | null }) {
  const { labels } = useProject();
  const [pairs, setPairs] = useState(chosen ?? []);
  const rows = pairs.at(-1)?.every((id) => !id) ? pairs : [...pairs, [0, 0]];
  return (
    <fieldset className="field">
      <legend>{t("Label pairs that it joins", "可连接的标签对")}</legend>
      <input type="hidden" name="pairs" value={rows.length} />
      {rows.map((pair, row) => {
        const select = (end: number) => (
          <select
            className="input"
            aria-label={`${ENDS[end]} ${row + 1}`}
            name={`pair ${row} ${end}`}
            value={pair[end] || ""}
            required={pair.some(Boolean)}
            onChange={({ target }) =>
              setPairs(replaced(rows, row, replaced(pair, end, +target.value)))
            }
          >
            <option value="">{`${ENDS[end]}…`}</option>
            {labels.map((label) => (
              <option key={label.id} value={label.id}>
                {labelName(label)}
              </option>
            ))}
          </select>
        );
        return (
          <div key={row} className="pair">
            {select(0)}→{select(1)}
            <Button
              kind="quiet"
              small
              aria-label={t(`Remove pair ${row + 1}`, `删除第 ${row + 1} 对`)}
              disabled={!pair.some(Boolean)}
              onClick={() => setPairs(rows.filter((_, at) => at !== row))}
            >
              ✕
            </Button>
          </div>
        );
      })}
      <span className="muted small">
        {t(
          "With no pair, it joins any two spans. Where only one relation fits, the editor chooses it.",
          "不指定标签对，则可连接任意两个片段。只有一种关系适用时，编辑器会自动选用。",
        )}
      </span>
    </fieldset>
  );
}

export function readPairs(value: FieldValue) {
  const pairs = Array.from({ length: Number(value("pairs")) }, (_, row) =>
    [0, 1].map((end) => Number(value(`pair ${row} ${end}`))),
  ).filter((pair) => pair.every(Boolean));
  return pairs.length > 0 ? pairs : null;
}

/** What a label applies to or joins, in words. */
export function Scope({ label }: { label: LayerLabel }) {
  const { labels } = useProject();
  const name = (wanted: number) => labelName(labels.find(({ id }) => id === wanted));
  const isRelation = label.kind === "relation";
  const parts = isRelation
    ? label.pairs?.map((pair) => pair.map(name).join(" → "))
    : label.applies_to?.map(name);
  if (!parts) return isRelation ? t("any two spans", "任意两个片段") : t("every label", "所有标签");
  return parts.join(t(", ", "、")) || t("no label that is left", "无（标签已删除）");
}
