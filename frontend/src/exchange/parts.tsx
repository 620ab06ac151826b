import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import { format } from "../ui";
import "./exchange.css";

export const options = (names: Record<string, string>) =>
  Object.entries(names).map(([value, name]) => (
    <option key={value} value={value}>
      {name}
    </option>
  ));

/** What was repaired or left out, each with its first few places. */
export function Notes({ notes }: { notes: Schemas["FileNote"][] }) {
  return (
    <ul className="file-notes">
      {notes.map(({ kind, what, count, places }) => (
        <li key={kind}>
          <strong>{format.number(count)}</strong>
          <div>
            {what}
            <div className="muted small prose">{places}</div>
          </div>
        </li>
      ))}
    </ul>
  );
}

interface TicksProps {
  label: string;
  hint?: string;
  names: readonly string[];
  chosen: readonly string[];
  onChange: (chosen: string[]) => void;
  show?: (name: string) => ReactNode;
}

/** Any number out of a list of names, kept in the order of ticking. */
export function Ticks({ label, hint, names, chosen, onChange, show }: TicksProps) {
  return (
    <fieldset className="field ticks">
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
