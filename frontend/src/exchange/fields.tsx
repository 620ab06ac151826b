import type { ReactNode } from "react";
import "./exchange.css";

export const optionElements = (names: Record<string, string>) =>
  Object.entries(names).map(([value, name]) => (
    <option key={value} value={value}>
      {name}
    </option>
  ));

interface CheckboxGroupProps {
  label: string;
  hint?: string;
  names: readonly string[];
  chosen: readonly string[];
  onChange: (chosen: string[]) => void;
  show?: (name: string) => ReactNode;
}

/** A checkbox for each name. `chosen` keeps the order in which they were ticked. */
export function CheckboxGroup({ label, hint, names, chosen, onChange, show }: CheckboxGroupProps) {
  return (
    <fieldset className="field checkbox-group">
      <legend>{label}</legend>
      <div className="row">
        {names.map((name) => (
          <label key={name} className="check">
            <input
              type="checkbox"
              checked={chosen.includes(name)}
              onChange={({ target }) =>
                onChange(target.checked ? [...chosen, name] : chosen.filter((n) => n !== name))
              }
            />
            {show?.(name) ?? name}
          </label>
        ))}
      </div>
      {hint && <span className="muted small">{hint}</span>}
    </fieldset>
  );
}
