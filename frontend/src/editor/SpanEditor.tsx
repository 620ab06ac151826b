import {
  type ReactNode,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { Button, labelName, labelStyle, Notice, t } from "../ui";
import type { LabelLook } from "../ui/labels";
import { Canvas, useGeometry } from "./Canvas";
import { type Keyed, plan } from "./command";
import * as edit from "./draft";
import { Help, type KeyHelp } from "./Help";
import { keyOf, press } from "./keys";
import { SCROLL_STEP } from "./Marks";
import { StatusLine } from "./StatusLine";
import { Text } from "./text";
import "./editor.css";

interface Props {
  text: string;
  labels: readonly (LabelLook & Keyed)[];
  /** Start one with `openDraft(spans)`, and read it with `spansOf(draft)`. */
  draft: edit.Draft;
  onChange: (draft: edit.Draft) => void;
  /** Enter. */
  onSubmit: () => void;
  /** Gets a key before the editor does, unless a command is being typed. True takes it. */
  onKey?: (key: string, event: KeyboardEvent) => boolean;
  /** The page's own keys, for the help. */
  pageKeys?: KeyHelp[];
  warnPunctuation?: boolean;
  /** The page's buttons, drawn in the editor's foot. */
  children?: ReactNode;
}

/** The marks that end or divide a clause. Those in `3.5%`, `CT-A` and brackets belong to terms. */
const PUNCTUATION = /[，。、；：？！…,;?!]/;

/** The span editor. It takes the whole page's keys, so a page has one. */
export function SpanEditor(props: Props) {
  const { labels, draft, onChange } = props;
  const text = useMemo(() => new Text(props.text), [props.text]);
  const stage = useRef<HTMLDivElement>(null);
  const textRef = useRef<HTMLDivElement>(null);
  const geometry = useGeometry(textRef, text);
  const [helping, setHelping] = useState(false);
  const [scrolled, setScrolled] = useState(0);
  const leaving = useRef(false);

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as Element;
    if (target.closest("input, textarea, select") || document.querySelector("dialog[open]")) return;
    const key = keyOf(event);
    if (key === "Shift") return;
    const left = key === "Tab" && (leaving.current || draft.marks.length === 0);
    leaving.current = key === "Escape";
    if (left || (["Enter", "Tab", " "].includes(key) && target.closest("a, button, summary")))
      return;
    if (key === "Enter") {
      event.preventDefault();
      // A held Enter would accept sentences unread, and an IME's Enter only ends its composition.
      if (event.repeat || event.isComposing || event.key === "Process" || event.keyCode === 229)
        return;
    }
    if (!draft.command) {
      if (props.onKey?.(key, event)) return event.preventDefault();
      if (key === "Enter") return props.onSubmit();
      if (key === "?") {
        event.preventDefault();
        return setHelping(true);
      }
    }
    const lineFrom = (offset: number, direction: -1 | 1) =>
      geometry?.lineFrom(offset, direction) ?? offset;
    const next = press(draft, event, { text, labels, lineFrom });
    if (!next) return;
    event.preventDefault();
    onChange(next);
    stage.current?.focus({ preventScroll: true });
  });

  const onCopy = useEffectEvent((event: ClipboardEvent) => {
    const extent = edit.selection(draft) ?? edit.current(draft);
    if (!extent || document.activeElement !== stage.current) return;
    event.clipboardData?.setData("text/plain", text.slice(extent.start, extent.end));
    event.preventDefault();
  });

  useEffect(() => {
    // A clicked button must not keep the focus, or the next Enter would press it again.
    function onMouseDown(event: MouseEvent) {
      const target = event.target as Element;
      if (!target.closest("button, summary") || target.closest("dialog")) return;
      event.preventDefault();
      stage.current?.focus({ preventScroll: true });
    }
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", (event) => onKeyDown(event), { signal });
    addEventListener("copy", (event) => onCopy(event), { signal });
    addEventListener("mousedown", onMouseDown, { signal });
    stage.current?.focus({ preventScroll: true });
    return () => listening.abort();
  }, []);

  // Each new text starts at its top.
  useLayoutEffect(() => {
    if (stage.current) stage.current.scrollTop = 0;
    setScrolled(0);
  }, [text]);

  const preview = draft.command ? plan(draft, text, labels) : undefined;
  const current = edit.current(draft);
  const punctuated = props.warnPunctuation
    ? draft.marks
        .map(({ start, end }) => text.slice(start, end))
        .filter((term) => PUNCTUATION.test(term))
    : [];
  const tool = (title: string, key: string, enabled: unknown, act: () => edit.Draft) => (
    <Button kind="quiet" small title={key} disabled={!enabled} onClick={() => onChange(act())}>
      {title}
    </Button>
  );

  return (
    <section className="editor card">
      <div className="editor-labels">
        {labels.map((label) => (
          <button
            key={label.id}
            type="button"
            style={labelStyle(label)}
            aria-pressed={draft.armed === label.id}
            onClick={() => onChange(edit.applyLabel(draft, label.id))}
          >
            {label.key && <kbd>{label.key}</kbd>}
            {labelName(label)}
          </button>
        ))}
      </div>
      <div
        ref={stage}
        className="editor-stage"
        onScroll={(event) => setScrolled(Math.floor(event.currentTarget.scrollTop / SCROLL_STEP))}
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the focus
        tabIndex={0}
        aria-label={t("Text to label", "待标注文本")}
      >
        <Canvas {...{ text, textRef, geometry, labels, draft, preview, scrolled, onChange }} />
      </div>
      <div className="editor-tools">
        <div className="editor-status" aria-live="polite">
          <StatusLine {...{ text, labels, draft, preview }} />
        </div>
        {tool(t("Remove", "删除"), "q", current ?? edit.selection(draft), () => edit.remove(draft))}
        {tool(t("Confirm", "确认"), "y", current && edit.isSuggestion(current), () =>
          edit.confirm(draft),
        )}
        {tool(t("Label all", "同词全标"), "=", current, () => edit.labelAll(draft, text))}
        {tool(t("Undo", "撤销"), "Ctrl+Z", draft.past.length, () => edit.undo(draft))}
        {tool(t("Redo", "重做"), "Ctrl+Y", draft.future.length, () => edit.redo(draft))}
        <Button kind="quiet" small onClick={() => setHelping(true)}>
          {t("Keys", "快捷键")} <kbd>?</kbd>
        </Button>
      </div>
      {props.children && <footer className="editor-foot row">{props.children}</footer>}
      {punctuated.length > 0 && (
        <Notice tone="warn">
          {t("Punctuation inside a span: ", "标注中含有标点：")}
          {punctuated.join(" · ")}
        </Notice>
      )}
      {helping && (
        <Help
          pageKeys={props.pageKeys ?? [["Enter", t("Save", "保存")]]}
          onClose={() => setHelping(false)}
        />
      )}
    </section>
  );
}
