import { Fragment, type ReactNode } from "react";
import { useProject } from "../app/project";
import { Highlighted, labelName, labelStyle, t } from "../ui";
import { type Difference, kindNames, labelOf, type Span } from "./data";
import "./review.css";

export interface Lane {
  name: string;
  spans: readonly Span[];
}

export const within = (spans: readonly Span[], { start, end }: Difference) =>
  spans.filter((span) => span.start < end && start < span.end);

const signature = (spans: readonly Span[]) =>
  spans.map(({ start, end, label }) => [start, end, label]).join();

interface Props {
  text: string;
  lanes: Lane[];
  differences: Difference[];
  /** The lanes that these spans follow are ticked. */
  chosen?: readonly Span[] | null;
  /** The difference that a number key acts on. */
  active?: Difference;
  onPick?: (difference: Difference, lane: Lane) => void;
}

/** A text in which each disputed stretch has everyone's spans lined up beneath it. */
export function Aligned(props: Props) {
  const { labels } = useProject();
  const points = Array.from(props.text);
  const parts: ReactNode[] = [];
  let done = 0;
  for (const difference of props.differences) {
    const { start, end, kind } = difference;
    const label = within(props.lanes[0]?.spans ?? [], difference)[0]?.label ?? 0;
    parts.push(
      points.slice(done, start).join(""),
      kind === "agreed" ? (
        <Highlighted
          key={start}
          text={points.slice(start, end).join("")}
          spans={[{ start: 0, end: end - start, label }]}
          labels={labels}
        />
      ) : (
        <Dispute key={start} {...props} difference={difference} points={points.slice(start, end)} />
      ),
    );
    done = end;
  }
  return (
    <div className="aligned" lang="zh-Hans">
      {parts}
      {points.slice(done).join("")}
    </div>
  );
}

function Dispute(props: Props & { difference: Difference; points: string[] }) {
  const { difference, points, lanes, chosen, onPick } = props;
  const project = useProject();
  const column = (offset: number) => offset - difference.start + 2;
  const active = difference.start === props.active?.start;
  return (
    <span
      className={`dispute ${active ? "active" : ""}`}
      style={{ gridTemplateColumns: `auto repeat(${points.length}, auto)` }}
    >
      <span className="dispute-kind">{kindNames[difference.kind]}</span>
      {points.map((point, at) => (
        <span key={at} className="dispute-character">
          {point}
        </span>
      ))}
      {lanes.map((lane, at) => {
        const spans = within(lane.spans, difference);
        const followed = chosen && signature(within(chosen, difference)) === signature(spans);
        const gridRow = at + 2;
        return (
          <Fragment key={at}>
            <span className={`dispute-name ${followed ? "followed" : ""}`} style={{ gridRow }}>
              {onPick && at < 9 && <kbd>{at + 1}</kbd>}
              {lane.name}
            </span>
            {spans.map(({ start, end, label }) => (
              <span
                key={start}
                className="dispute-span"
                style={{
                  ...labelStyle(labelOf(project, label)),
                  gridRow,
                  gridColumn: `${column(start)} / ${column(end)}`,
                }}
              >
                {labelName(labelOf(project, label))}
              </span>
            ))}
            {spans.length === 0 && (
              <span className="dispute-none" style={{ gridRow }}>
                {t("none", "未标")}
              </span>
            )}
            {onPick && (
              <button
                type="button"
                style={{ gridRow }}
                aria-label={t(`Follow ${lane.name}`, `采用 ${lane.name} 的标注`)}
                aria-pressed={Boolean(followed)}
                onClick={() => onPick(difference, lane)}
              />
            )}
          </Fragment>
        );
      })}
    </span>
  );
}
