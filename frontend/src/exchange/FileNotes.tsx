import type { Schemas } from "../api/client";
import { format } from "../ui";
import "./exchange.css";

/** What was repaired or left out, each with its first few places. */
export function FileNotes({ notes }: { notes: Schemas["FileNote"][] }) {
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
