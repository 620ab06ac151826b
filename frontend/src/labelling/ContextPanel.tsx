import { memo, useEffect, useRef } from "react";
import { t } from "../ui";
import type { Task } from "./shownTask";

const ROLES: Record<string, string> = { question: t("Q", "问"), answer: t("A", "答") };

/** The question and answer around the sentence. */
export const ContextPanel = memo(function ContextPanel({ task }: { task: Task }) {
  const here = useRef<HTMLElement>(null);
  useEffect(() => {
    const frame = here.current?.closest(".labelling-scroll");
    if (frame && here.current) frame.scrollTop = here.current.offsetTop - 52;
  }, [task.id]);
  const turns: Task["surroundings"][] = [];
  for (const sentence of task.surroundings) {
    const turn = turns.at(-1);
    if (turn?.[0]?.role === sentence.role) turn.push(sentence);
    else turns.push([sentence]);
  }
  return (
    <section className="labelling-panel">
      <h3>{t("In context", "上下文")}</h3>
      {task.surroundings.length < 2 ? (
        <p className="muted small">{t("This text stands alone.", "这段文本没有上下文。")}</p>
      ) : (
        <div className="labelling-scroll stack tight" lang="zh-Hans">
          {turns.map((turn, at) => (
            <p key={at} className="labelling-turn" data-role={ROLES[turn[0]?.role ?? ""]}>
              {turn.map(({ id, text }) =>
                id === task.id ? (
                  <mark key={id} ref={here}>
                    {text}
                  </mark>
                ) : (
                  <span key={id}>{text}</span>
                ),
              )}
            </p>
          ))}
        </div>
      )}
    </section>
  );
});
