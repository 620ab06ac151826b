import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import { inProject, refreshProject, useProject } from "../app/project";
import { Button, Dialog, type FieldValue, Form, SelectField, TextField, t } from "../ui";
import { NAMES } from "./attributes";
import { NAME_TITLES } from "./LabelEditor";
import { AppliesToField, readAppliesTo } from "./ScopeFields";

const COLUMNS = { ...NAME_TITLES, key: t("Key", "快捷键") };

/** A row for each value of a new choice. Typing in the last row adds another. */
function ValueRows({ count, onCount }: { count: number; onCount: (count: number) => void }) {
  return (
    <fieldset className="field">
      <legend>{t("Values", "取值")}</legend>
      <div className="new-values">
        {[...Object.values(COLUMNS), t("Default", "默认")].map((title) => (
          <span key={title} className="muted small">
            {title}
          </span>
        ))}
        {Array.from({ length: count }, (_, row) => [
          ...Object.entries(COLUMNS).map(([field, title]) => (
            <input
              key={`${field} ${row}`}
              className="input"
              name={`${field} ${row}`}
              aria-label={t(`${title} of value ${row + 1}`, `第 ${row + 1} 个取值的${title}`)}
              required={row === 0 && field === "name"}
              maxLength={field === "key" ? 1 : 100}
              placeholder={field === "key" ? t("Auto", "自动") : undefined}
              onChange={() => onCount(Math.max(count, row + 2))}
            />
          )),
          <input
            key={`default ${row}`}
            type="radio"
            name="default"
            value={row}
            aria-label={t(`Value ${row + 1} is the default`, `第 ${row + 1} 个取值为默认值`)}
          />,
        ])}
      </div>
      <label className="check">
        <input type="radio" name="default" value="" defaultChecked />
        {t("No default: a new span starts without a value", "不设默认值：新片段起初没有取值")}
      </label>
    </fieldset>
  );
}

export function NewAttribute({ onClose }: { onClose: () => void }) {
  const project = useProject();
  const [isChoice, setIsChoice] = useState(true);
  const [rows, setRows] = useState(2);
  const add = useMutation({
    mutationFn: (body: Schemas["NewAttributeRequest"]) =>
      ok(api.POST("/api/projects/{project_id}/attributes", { ...inProject(project), body })),
    onSuccess: () => refreshProject(project).then(onClose),
  });

  function submit(value: FieldValue) {
    const named = (suffix = "") => {
      const [name = "", name_zh, name_en] = NAMES.map((field) => value(field + suffix).trim());
      return {
        name: name || name_en || name_zh || "",
        name_zh,
        name_en,
        key: value(`key${suffix}`),
      };
    };
    const values = Array.from({ length: isChoice ? rows : 0 }, (_, row) => ({
      ...named(` ${row}`),
      is_default: value("default") === `${row}`,
    })).filter(({ name }) => name);
    add.mutate({ ...named(), applies_to: readAppliesTo(value, project.labels), values });
  }

  return (
    <Dialog wide title={t("Add attribute", "添加属性")} onClose={onClose}>
      <Form error={add.error} onSubmit={submit}>
        <div className="row">
          <SelectField
            label={t("Type", "类型")}
            onChange={({ target }) => setIsChoice(target.value === "choice")}
          >
            <option value="choice">{t("A choice among values", "单选：几个取值选其一")}</option>
            <option value="flag">{t("A flag, on or off", "开关：有或无")}</option>
          </SelectField>
          {NAMES.map((name) => (
            <div key={name} className="grow">
              <TextField
                label={NAME_TITLES[name]}
                name={name}
                maxLength={100}
                required={name === "name"}
                placeholder={name === "name" ? (isChoice ? "side" : "severe") : undefined}
              />
            </div>
          ))}
          {!isChoice && (
            <TextField
              label={COLUMNS.key}
              name="key"
              maxLength={1}
              size={4}
              placeholder={t("Auto", "自动")}
            />
          )}
        </div>
        <AppliesToField />
        {isChoice && <ValueRows count={rows} onCount={setRows} />}
        <div className="row">
          <Button type="submit" kind="primary" busy={add.isPending}>
            {t("Add attribute", "添加属性")}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
