import {
  type ReactNode,
  type Ref,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from "react";
import { Badge, Button, labelName, labelStyle, Notice, t } from "../ui";
import type { LabelLook } from "../ui/labels";
import { Canvas, useGeometry } from "./Canvas";
import { type Keyed, plan, run } from "./command";
import * as edit from "./draft";
import { Help, type KeyHelp } from "./Help";
import { isSubmitKey, keyOf, press } from "./keys";
import { SCROLL_STEP } from "./Marks";
import { StatusLine } from "./StatusLine";
import type { Seen } from "./seen";
import { Text } from "./text";
import { useUnseen } from "./useUnseen";
import "./editor.css";

export interface EditorHandle {
  /** For the page's own button or field. It carries out a typed command, and then acts as Enter. */
  submit: () => void;
}

interface Props {
  ref?: Ref<EditorHandle>;
  text: string;
  labels: readonly (LabelLook & Keyed)[];
  /** Start one with `openDraft(spans)`, and read it with `spansOf(draft)`. */
  draft: edit.Draft;
  onChange: (draft: edit.Draft) => void;
  /** Gets the draft as it is painted. */
  onSubmit: (draft: edit.Draft) => void;
  /** One for each sentence. Until it covers the text, submitting shows the next part instead. */
  seen?: Seen;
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

  // Each new text starts at its top, before anything in it counts as seen.
  useLayoutEffect(() => {
    if (stage.current) stage.current.scrollTop = 0;
    setScrolled(0);
  }, [text]);
  const { hasUnseen, showUnseen } = useUnseen(stage, geometry, props.seen);

  function submit() {
    const painted = draft.command ? run(draft, text, labels) : draft;
    if (painted.command) return; // it is wrong, and the status line says how
    const unseen = showUnseen();
    if (unseen !== undefined) return onChange(edit.release({ ...painted, cursor: unseen }));
    if (painted !== draft) onChange(painted);
    props.onSubmit(painted);
  }
  useImperativeHandle(props.ref, () => ({ submit }));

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
      if (!isSubmitKey(event)) return;
    }
    if (!draft.command) {
      if (props.onKey?.(key, event)) return event.preventDefault();
      if (key === "Enter") return submit();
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

  const preview = draft.command ? plan(draft, text, labels) : undefined;
  const current = edit.current(draft);
  const punctuated = props.warnPunctuation
    ? draft.marks
        .map(({ start, end }) => text.slice(start, end))
        .filter((term) => PUNCTUATION.test(term))
    : [];
  const tool = (
    title: string,
    key: string,
    enabled: unknown,
    act: () => edit.Draft,
    repeats?: true,
  ) => (
    <Button
      kind="quiet"
      small
      title={key}
      data-repeats={repeats}
      disabled={!enabled}
      onClick={() => onChange(act())}
    >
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
            onClick={() => onChange(edit.applyLabel(draft, text, label.id))}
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
        <Canvas {...{ text, textRef, geometry, draft, preview, scrolled, onChange }} />
      </div>
      <div className="editor-tools">
        <div className="editor-status" aria-live="polite">
          {hasUnseen && !preview && (
            <Badge tone="warn">{t("Enter shows the unread part", "按 Enter 查看未读部分")}</Badge>
          )}
          <StatusLine {...{ text, draft, preview, hasUnseen }} />
        </div>
        {tool(t("Remove", "删除"), "q", current ?? edit.selection(draft), () => edit.remove(draft))}
        {tool(
          t("Confirm", "确认"),
          "y",
          current && edit.isSuggestion(current),
          () => edit.confirm(draft),
          true,
        )}
        {tool(t("Label all", "同词全标"), "=", current, () => edit.labelAll(draft, text))}
        {tool(t("Undo", "撤销"), "Ctrl+Z", draft.past.length, () => edit.undo(draft), true)}
        {tool(t("Redo", "重做"), "Ctrl+Y", draft.future.length, () => edit.redo(draft), true)}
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
