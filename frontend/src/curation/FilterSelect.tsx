import type { Label } from "../app/project";
import { labelName, SelectField, t } from "../ui";

interface Props {
  label: string;
  name: string;
  value: string | undefined;
  options: (readonly [value: string | number, text: string])[];
}

/** A filter that submits its form as soon as it is chosen, together with whatever was typed. */
export function FilterSelect({ label, name, value = "", options }: Props) {
  const listed = !value || options.some(([option]) => String(option) === value);
  return (
    <SelectField
      label={label}
      name={name}
      value={value}
      onChange={(event) => event.target.form?.requestSubmit()}
    >
      <option value="">{t("All", "全部")}</option>
      {!listed && <option>{value}</option>}
      {options.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </SelectField>
  );
}

export const labelOptions = (labels: Label[]) =>
  labels.map((label) => [label.id, labelName(label)] as const);
