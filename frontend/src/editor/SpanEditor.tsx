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
import type { DisplayLabel } from "../ui/labels";
import { AnnotatedText } from "./AnnotatedText";
import { type LabelKey, parseCommand, runCommand } from "./commandLine";
import * as edit from "./draft";
import { type KeyHelp, KeyHelpDialog } from "./KeyHelpDialog";
import { applyKey, intendedKey, isSubmitKey } from "./keys";
import { SCROLL_STEP } from "./SpanLayer";
import { StatusLine } from "./StatusLine";
import type { SeenText } from "./seenText";
import { isSuggestion } from "./suggestions";
import { Text } from "./text";
import { useGeometry } from "./useGeometry";
import { useUnseenText } from "./useUnseenText";
import "./editor.css";

export interface EditorHandle {
  /** For the page's own button or field. It carries out a typed command, and then acts as Enter. */
  submit: () => void;
}

interface Props {
  ref?: Ref<EditorHandle>;
  text: string;
  /** Lets the editor offer the codes that the project has given to this sentence's terms. */
  sentenceId?: number;
  /** Spans cannot be added, removed, relabelled or resized. The other layers can be edited. */
  spansFixed?: boolean;
  labels: readonly (DisplayLabel & LabelKey)[];
  /** Start one with `openDraft(markup)`, and read the result from `draft.markup`. */
  draft: edit.Draft;
  onChange: (draft: edit.Draft) => void;
  /** Gets the draft as it is painted. */
  onSubmit: (draft: edit.Draft) => void;
  /** What has been on the screen of this text. Until that is all of it, submitting only scrolls. */
  seen?: SeenText;
  /** Gets a key before the editor does, unless a command is being typed. True means handled. */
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
  const scroller = useRef<HTMLDivElement>(null);
  const textRef = useRef<HTMLDivElement>(null);
  const geometry = useGeometry(textRef, text);
  const [showsHelp, setShowsHelp] = useState(false);
  const [scrollSteps, setScrollSteps] = useState(0);
  const afterEscape = useRef(false);

  // Each new text starts at its top, before anything in it counts as seen.
  useLayoutEffect(() => {
    if (scroller.current) scroller.current.scrollTop = 0;
    setScrollSteps(0);
  }, [text]);
  const { hasUnseen, showUnseen } = useUnseenText(scroller, geometry, props.seen);

  function submit() {
    const painted = draft.command ? runCommand(draft, text, labels) : draft;
    if (painted.command) return; // the command is wrong, and the status line says how
    const unseen = showUnseen();
    if (unseen !== undefined) return onChange(edit.deselect({ ...painted, cursor: unseen }));
    if (painted !== draft) onChange(painted);
    props.onSubmit(painted);
  }
  useImperativeHandle(props.ref, () => ({ submit }));

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as Element;
    if (target.closest("input, textarea, select") || document.querySelector("dialog[open]")) return;
    const key = intendedKey(event);
    if (key === "Shift") return;
    // Tab goes from span to span, so it leaves the editor only after Esc or when there are none.
    const leavesEditor = key === "Tab" && (afterEscape.current || draft.markup.spans.length === 0);
    afterEscape.current = key === "Escape";
    if (
      leavesEditor ||
      (["Enter", "Tab", " "].includes(key) && target.closest("a, button, summary"))
    )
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
        return setShowsHelp(true);
      }
    }
    const lineFrom = (offset: number, direction: -1 | 1) =>
      geometry?.lineFrom(offset, direction) ?? offset;
    const next = applyKey(draft, event, { text, labels, lineFrom });
    if (!next) return;
    event.preventDefault();
    onChange(next);
    scroller.current?.focus({ preventScroll: true });
  });

  const onCopy = useEffectEvent((event: ClipboardEvent) => {
    const extent = edit.selection(draft) ?? edit.currentSpan(draft);
    if (!extent || document.activeElement !== scroller.current) return;
    event.clipboardData?.setData("text/plain", text.slice(extent.start, extent.end));
    event.preventDefault();
  });

  useEffect(() => {
    // A clicked button must not keep the focus, or the next Enter would press it again.
    function onMouseDown(event: MouseEvent) {
      const target = event.target as Element;
      if (!target.closest("button, summary") || target.closest("dialog")) return;
      event.preventDefault();
      scroller.current?.focus({ preventScroll: true });
    }
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", (event) => onKeyDown(event), { signal });
    addEventListener("copy", (event) => onCopy(event), { signal });
    addEventListener("mousedown", onMouseDown, { signal });
    scroller.current?.focus({ preventScroll: true });
    return () => listening.abort();
  }, []);

  const preview = draft.command ? parseCommand(draft, text, labels) : undefined;
  const current = edit.currentSpan(draft);
  const punctuated = props.warnPunctuation
    ? draft.markup.spans
        .map(({ start, end }) => text.slice(start, end))
        .filter((term) => PUNCTUATION.test(term))
    : [];
  const toolButton = (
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
            aria-pressed={draft.pendingLabel === label.id}
            onClick={() => onChange(edit.applyLabel(draft, text, label.id))}
          >
            {label.key && <kbd>{label.key}</kbd>}
            {labelName(label)}
          </button>
        ))}
      </div>
      <div
        ref={scroller}
        className="editor-scroller"
        onScroll={(event) =>
          setScrollSteps(Math.floor(event.currentTarget.scrollTop / SCROLL_STEP))
        }
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the focus
        tabIndex={0}
        aria-label={t("Text to label", "待标注文本")}
      >
        <AnnotatedText {...{ text, textRef, geometry, draft, preview, scrollSteps, onChange }} />
      </div>
      <div className="editor-tools">
        <div className="editor-status" aria-live="polite">
          {hasUnseen && !preview && (
            <Badge tone="warn">{t("Enter shows the unread part", "按 Enter 查看未读部分")}</Badge>
          )}
          <StatusLine {...{ text, draft, preview, hasUnseen }} />
        </div>
        {toolButton(t("Remove", "删除"), "q", current ?? edit.selection(draft), () =>
          edit.remove(draft),
        )}
        {toolButton(
          t("Confirm", "确认"),
          "y",
          current && isSuggestion(current),
          () => edit.confirm(draft),
          true,
        )}
        {toolButton(t("Label all", "同词全标"), "=", current, () => edit.labelAll(draft, text))}
        {toolButton(
          t("Undo", "撤销"),
          "Ctrl+Z",
          draft.undoStack.length,
          () => edit.undo(draft),
          true,
        )}
        {toolButton(
          t("Redo", "重做"),
          "Ctrl+Y",
          draft.redoStack.length,
          () => edit.redo(draft),
          true,
        )}
        <Button kind="quiet" small onClick={() => setShowsHelp(true)}>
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
      {showsHelp && (
        <KeyHelpDialog
          pageKeys={props.pageKeys ?? [["Enter", t("Save", "保存")]]}
          onClose={() => setShowsHelp(false)}
        />
      )}
    </section>
  );
}
