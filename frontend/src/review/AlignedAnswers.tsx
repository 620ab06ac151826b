import { Fragment, type ReactNode } from "react";
import { useProject } from "../app/project";
import { type Markup, sameMarkup, spansOverlapping, withSpans } from "../markup";
import { Highlighted, labelName, labelStyle, t } from "../ui";
import { type Difference, findLabel } from "./queries";
import { differenceNames } from "./wording";
import "./review.css";

export interface AnswerRow {
  name: string;
  markup: Markup;
}

interface Props {
  text: string;
  rows: AnswerRow[];
  differences: Difference[];
  /** In each dispute, the rows that agree with this markup are ticked. */
  chosen?: Markup | null;
  /** The difference that a number key acts on. */
  active?: Difference;
  onPick?: (difference: Difference, row: AnswerRow) => void;
}

/** A text in which each disputed stretch has everyone's spans lined up beneath it. */
export function AlignedAnswers(props: Props) {
  const { labels } = useProject();
  const characters = Array.from(props.text);
  const children: ReactNode[] = [];
  let done = 0;
  for (const difference of props.differences) {
    const { start, end, kind } = difference;
    const agreed = props.rows[0] ? spansOverlapping(props.rows[0].markup, difference) : [];
    children.push(
      characters.slice(done, start).join(""),
      kind === "agreed" ? (
        <Highlighted
          key={start}
          text={characters.slice(start, end).join("")}
          spans={agreed.map((span) => ({
            ...span,
            start: span.start - start,
            end: span.end - start,
          }))}
          labels={labels}
        />
      ) : (
        <Dispute
          key={start}
          {...props}
          difference={difference}
          characters={characters.slice(start, end)}
        />
      ),
    );
    done = end;
  }
  return (
    <div className="aligned" lang="zh-Hans">
      {children}
      {characters.slice(done).join("")}
    </div>
  );
}

function Dispute(props: Props & { difference: Difference; characters: string[] }) {
  const { difference, characters, rows, chosen, onPick } = props;
  const project = useProject();
  const column = (offset: number) => offset - difference.start + 2;
  const disputedPart = (markup: Markup) => withSpans(markup, spansOverlapping(markup, difference));
  const active = difference.start === props.active?.start;
  return (
    <span
      className={`dispute ${active ? "active" : ""}`}
      style={{ gridTemplateColumns: `auto repeat(${characters.length}, auto)` }}
    >
      <span className="dispute-kind">{differenceNames[difference.kind]}</span>
      {characters.map((character, at) => (
        <span key={at} className="dispute-character">
          {character}
        </span>
      ))}
      {rows.map((row, at) => {
        const answer = disputedPart(row.markup);
        const followed = chosen && sameMarkup(disputedPart(chosen), answer);
        const gridRow = at + 2;
        return (
          <Fragment key={at}>
            <span className={`dispute-name ${followed ? "followed" : ""}`} style={{ gridRow }}>
              {onPick && at < 9 && <kbd>{at + 1}</kbd>}
              {row.name}
            </span>
            {answer.spans.map(({ start, end, label }, index) => (
              <span
                key={index}
                className="dispute-span"
                style={{
                  ...labelStyle(findLabel(project, label)),
                  gridRow,
                  gridColumn: `${column(start)} / ${column(end)}`,
                }}
              >
                {labelName(findLabel(project, label))}
              </span>
            ))}
            {answer.spans.length === 0 && (
              <span className="dispute-none" style={{ gridRow }}>
                {t("none", "未标")}
              </span>
            )}
            {onPick && (
              <button
                type="button"
                style={{ gridRow }}
                aria-label={t(`Follow ${row.name}`, `采用 ${row.name} 的标注`)}
                aria-pressed={Boolean(followed)}
                onClick={() => onPick(difference, row)}
              />
            )}
          </Fragment>
        );
      })}
    </span>
  );
}
