import { type KeyboardEvent, useEffect, useEffectEvent, useId, useRef, useState } from "react";
import { Badge, Button, ErrorNote, format, t } from "../ui";
import { type CodeChoice, useCodeChoices } from "./useCodeChoices";
import "./terminology.css";

interface Props {
  /** The span's words, with which the search starts. */
  term: string;
  /** With it, the codes that the term was given elsewhere come first. */
  sentenceId?: number;
  /** The codes that the span has, which are ticked. */
  chosen?: readonly string[];
  /** `keepOpen` is true if Shift was held, to pick several. The caller closes the picker. */
  onPick: (code: string, keepOpen: boolean) => void;
  /** Without it, the picker is part of its page: it takes no focus, and has no way to close. */
  onClose?: () => void;
}

/** A search box over the project's codes. Its keys do not reach the page around it. */
export function CodePicker({ term, sentenceId, chosen = [], onPick, onClose }: Props) {
  const id = useId();
  const box = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(term);
  const [marked, setMarked] = useState(0);
  /** Enter was pressed before the list had caught up with the typing. */
  const [waiting, setWaiting] = useState<{ keepOpen: boolean }>();
  const { choices, isCurrent, error, retry } = useCodeChoices(text, term, sentenceId);
  const at = Math.min(marked, choices.length - 1);
  const isPopup = Boolean(onClose);

  useEffect(() => {
    if (!isPopup) return;
    box.current?.focus({ preventScroll: true });
    box.current?.select();
  }, [isPopup]);

  const pickMarked = useEffectEvent((keepOpen: boolean) => {
    setWaiting(undefined);
    const choice = choices[at];
    if (choice) onPick(choice.code, keepOpen);
  });
  useEffect(() => {
    if (waiting && isCurrent) pickMarked(waiting.keepOpen);
  }, [waiting, isCurrent]);

  function search(typed: string) {
    if (typed === text) return;
    setText(typed);
    setMarked(0);
    setWaiting(undefined);
    document.getElementById(id)?.scrollTo(0, 0);
  }

  function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation();
    // Safari ends a composition before the key that ends it, and marks that key only by 229.
    if (event.nativeEvent.isComposing || event.keyCode === 229) return;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 7, PageUp: -7 }[event.key];
    if (step) {
      const next = Math.max(0, Math.min(at + step, choices.length - 1));
      setMarked(next);
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: "nearest" });
    } else if (event.key === "Enter" && event.target === box.current) {
      if (!event.repeat) setWaiting({ keepOpen: event.shiftKey });
    } else if (event.key === "Escape" && onClose) onClose();
    else return;
    event.preventDefault();
  }

  return (
    <search className="code-picker" onKeyDown={onKeyDown}>
      <div className="row">
        <input
          ref={box}
          className="input grow"
          role="combobox"
          aria-label={t("Search codes", "搜索编码")}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={at < 0 ? undefined : `${id}-${at}`}
          placeholder={t("Name, code or pinyin initials", "名称、编码或拼音首字母")}
          autoComplete="off"
          spellCheck={false}
          defaultValue={term}
          onChange={({ target, nativeEvent }) => {
            if (!(nativeEvent as InputEvent).isComposing) search(target.value);
          }}
          onCompositionEnd={({ currentTarget }) => search(currentTarget.value)}
        />
        {onClose && (
          <Button kind="quiet" small aria-label={t("Close", "关闭")} onClick={onClose}>
            ✕
          </Button>
        )}
      </div>
      <ErrorNote error={error} retry={retry} />
      <div id={id} role="listbox" aria-label={t("Codes", "编码")} aria-busy={!isCurrent}>
        {choices.map((choice, index) => (
          <button
            key={choice.code}
            id={`${id}-${index}`}
            type="button"
            role="option"
            tabIndex={-1}
            aria-selected={index === at}
            onMouseDown={(event) => event.preventDefault()} // the box keeps the focus
            onClick={({ shiftKey }) => onPick(choice.code, shiftKey)}
          >
            <ChoiceRow choice={choice} isChosen={chosen.includes(choice.code)} />
          </button>
        ))}
      </div>
      {isCurrent && !error && !choices.length && text.trim() && (
        <p className="muted small" role="status">
          {t(
            "No code matches. Try fewer characters, or ask a manager whether the terminology has been uploaded.",
            "没有匹配的编码。请少输几个字，或向负责人确认是否已上传术语集。",
          )}
        </p>
      )}
      {onClose && (
        <p className="muted small">
          {t(
            "↑ ↓ move · Enter picks · Shift+Enter picks several · Esc closes",
            "↑ ↓ 移动 · Enter 选定 · Shift+Enter 多选 · Esc 关闭",
          )}
        </p>
      )}
    </search>
  );
}

function ChoiceRow({ choice, isChosen }: { choice: CodeChoice; isChosen: boolean }) {
  const times = format.number(choice.count ?? 0);
  return (
    <>
      <code>{choice.code}</code>
      <span className="grow">
        {choice.name}
        {choice.synonym && <span className="muted small"> = {choice.synonym}</span>}
      </span>
      {isChosen && <Badge tone="good">{t("✓ given", "✓ 已选")}</Badge>}
      {choice.count && <Badge>{t(`before ×${times}`, `用过 ×${times}`)}</Badge>}
      {choice.is_near && <span className="muted small">{t("similar", "相近")}</span>}
    </>
  );
}
