import type { ReactNode } from "react";
import type { Markup } from "../markup";
import { t } from "../ui";
import type { Choices } from "./choosing";
import type { Difference } from "./queries";

export interface AnswerRow {
  name: string;
  markup: Markup;
  /** Those that were not on offer to its author. */
  unknownLabels?: readonly number[];
}

/** What every dispute of one sentence is drawn from. */
export interface Comparison {
  characters: string[];
  rows: AnswerRow[];
  differences: Difference[];
  choices?: Choices;
  /** The difference that a number key acts on. */
  active?: Difference;
  onPick?: (difference: Difference, row: AnswerRow) => void;
}

/** A row keeps its number where others are left out, so that one key is always one person. */
export const rowsWithSay = (rows: AnswerRow[], { no_say }: Difference) =>
  rows.filter((_, at) => !no_say.includes(at));

interface Props {
  comparison: Comparison;
  difference: Difference;
  row: AnswerRow;
  gridRow: number | string;
  /** What they said. Without it, the row reads "none". */
  children?: ReactNode;
}

/** One person's side of a dispute, as cells of its grid. */
export function DisputeRow({ comparison, difference, row, gridRow, children }: Props) {
  const { rows, choices, onPick } = comparison;
  const number = rows.indexOf(row) + 1;
  const followed = choices?.follows(difference, row.markup) ?? false;
  return (
    <>
      <span className={`dispute-name ${followed ? "followed" : ""}`} style={{ gridRow }}>
        {onPick && number < 10 && <kbd>{number}</kbd>}
        {row.name}
      </span>
      {children || (
        <span className="dispute-none" style={{ gridRow }}>
          {t("none", "未标")}
        </span>
      )}
      {onPick && (
        <button
          type="button"
          style={{ gridRow }}
          aria-label={t(`Follow ${row.name}`, `采用 ${row.name} 的标注`)}
          aria-pressed={followed}
          disabled={!choices?.isOpen(difference)}
          onClick={() => onPick(difference, row)}
        />
      )}
    </>
  );
}
