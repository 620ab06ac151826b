import { memo, useEffect, useRef } from "react";
import { t } from "../../ui";
import type { Task } from "./sheet";

const ROLES: Record<string, string> = { question: t("Q", "问"), answer: t("A", "答") };

/** The question and answer around the sentence. */
export const Context = memo(function Context({ task }: { task: Task }) {
  const here = useRef<HTMLElement>(null);
  useEffect(() => {
    const frame = here.current?.closest(".desk-scroll");
    if (frame && here.current) frame.scrollTop = here.current.offsetTop - 52;
  }, [task.id]);
  const turns: Task["surroundings"][] = [];
  for (const sentence of task.surroundings) {
    const turn = turns.at(-1);
    if (turn?.[0]?.role === sentence.role) turn.push(sentence);
    else turns.push([sentence]);
  }
  return (
    <section className="desk-panel">
      <h3>{t("In context", "上下文")}</h3>
      {task.surroundings.length < 2 ? (
        <p className="muted small">{t("This text stands alone.", "这段文本没有上下文。")}</p>
      ) : (
        <div className="desk-scroll stack tight" lang="zh-Hans">
          {turns.map((turn, at) => (
            <p key={at} className="desk-turn" data-role={ROLES[turn[0]?.role ?? ""]}>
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
