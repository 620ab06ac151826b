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
import { useProject } from "../app/project";
import { Badge, Button, labelName, Notice, t } from "../ui";
import type { DisplayLabel } from "../ui/labels";
import { AnnotatedText } from "./AnnotatedText";
import { CodeBar, type CodeBarHandle } from "./CodeBar";
import { type LabelKey, parseCommand, runCommand } from "./commandLine";
import * as edit from "./draft";
import { EditorTools } from "./EditorTools";
import { type KeyHelp, KeyHelpDialog } from "./KeyHelpDialog";
import { applyKey, intendedKey, isSubmitKey } from "./keys";
import { LabelButton } from "./LabelButton";
import { AttributeBar, CategoryBar } from "./LayerBars";
import { RelationPanel } from "./RelationPanel";
import { Rules } from "./rules";
import { SCROLL_STEP } from "./SpanLayer";
import { StatusLine } from "./StatusLine";
import type { SeenText } from "./seenText";
import { lineMetrics } from "./spanLayout";
import { Text } from "./text";
import { useGeometry } from "./useGeometry";
import { useRelationFocus } from "./useRelationFocus";
import { useUnseenText } from "./useUnseenText";
import "./editor.css";
import "./layers.css";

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
  /** Gets a key before the editor does, except within a command or a new relation. True means handled. */
  onKey?: (key: string, event: KeyboardEvent) => boolean;
  /** The page's own keys, for the help. */
  pageKeys?: KeyHelp[];
  warnPunctuation?: boolean;
  /** The page's buttons, drawn in the editor's foot. */
  children?: ReactNode;
}

/** The marks that end or divide a clause. Those in `3.5%`, `CT-A` and brackets belong to terms. */
const PUNCTUATION = /[，。、；：？！…,;?!]/;

/** The editor of spans, and of whichever other layers the project has. It takes the whole page's keys, so a page has one. */
export function SpanEditor(props: Props) {
  const { labels, sentenceId, spansFixed, onChange } = props;
  const project = useProject();
  const rules = useMemo(() => new Rules(project, spansFixed), [project, spansFixed]);
  const metrics = useMemo(() => lineMetrics(rules), [rules]);
  const draft = useMemo(() => ({ ...props.draft, rules }), [props.draft, rules]);
  const text = useMemo(() => new Text(props.text), [props.text]);
  const scroller = useRef<HTMLDivElement>(null);
  const textRef = useRef<HTMLDivElement>(null);
  const geometry = useGeometry(textRef, text, metrics);
  const focus = useRelationFocus(draft);
  const codeBar = useRef<CodeBarHandle>(null);
  const takeKeys = () => scroller.current?.focus({ preventScroll: true });
  const showCursor = () =>
    scroller.current?.querySelector(".annotated-caret")?.scrollIntoView({ block: "nearest" });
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
    if (codeBar.current?.isWaiting) return;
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
    afterEscape.current = key === "Escape" && !draft.relating;
    if (
      leavesEditor ||
      (["Enter", "Tab", " "].includes(key) && target.closest("a, button, summary"))
    )
      return;
    if (key === "Enter") {
      event.preventDefault();
      if (!isSubmitKey(event)) return;
    }
    if (!draft.command && !draft.relating) {
      if (props.onKey?.(key, event)) return event.preventDefault();
      const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
      if (!isShortcut && codeBar.current?.onKey(key)) return event.preventDefault();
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
    takeKeys();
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
      if (!target.closest("button, summary") || target.closest("dialog, .code-picker")) return;
      event.preventDefault();
      takeKeys();
    }
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", (event) => onKeyDown(event), { signal });
    addEventListener("copy", (event) => onCopy(event), { signal });
    addEventListener("mousedown", onMouseDown, { signal });
    takeKeys();
    return () => listening.abort();
  }, []);

  const preview = draft.command ? parseCommand(draft, text, labels) : undefined;
  const punctuated = props.warnPunctuation
    ? draft.markup.spans
        .map(({ start, end }) => text.slice(start, end))
        .filter((term) => PUNCTUATION.test(term))
    : [];
  const hasSpans = labels.length > 0;
  const hasRelations = rules.relations.length > 0;
  const classes = [
    rules.hasLayers && "layered",
    hasRelations && "with-relations",
    !hasSpans && "without-spans",
  ];

  return (
    <section className={["editor card", ...classes.filter(Boolean)].join(" ")}>
      {spansFixed ? (
        <p className="editor-fixed small">
          <Badge>{t("Spans fixed", "片段已锁定")}</Badge>{" "}
          {t(
            "The spans are settled. Only the other layers can be changed.",
            "片段已确定，只能修改其他标注层。",
          )}
        </p>
      ) : (
        hasSpans && (
          <div className="editor-labels">
            {labels.map((label) => (
              <LabelButton
                key={label.id}
                label={label}
                aria-pressed={draft.pendingLabel === label.id}
                onClick={() => onChange(edit.applyLabel(draft, text, label.id))}
              >
                {labelName(label)}
              </LabelButton>
            ))}
          </div>
        )
      )}
      {rules.values.length > 0 && <AttributeBar {...{ draft, onChange }} />}
      {rules.categories.length > 0 && <CategoryBar {...{ draft, onChange }} />}
      <div className="editor-body">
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
          <AnnotatedText
            {...{ text, textRef, geometry, metrics, draft, focus, preview, scrollSteps, onChange }}
          />
        </div>
        {hasRelations && <RelationPanel {...{ text, draft, focus, onChange }} />}
      </div>
      {rules.codes && (
        <CodeBar
          key={sentenceId}
          ref={codeBar}
          {...{ text, sentenceId, draft, onChange }}
          onOpen={showCursor}
          onLeave={takeKeys}
        />
      )}
      <div className="editor-tools">
        <div className="editor-status" aria-live="polite">
          {hasUnseen && !preview && (
            <Badge tone="warn">{t("Enter shows the unread part", "按 Enter 查看未读部分")}</Badge>
          )}
          <StatusLine {...{ text, draft, preview, hasUnseen, hasSpans }} />
        </div>
        <EditorTools {...{ text, draft, hasSpans, onChange }} />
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
          rules={rules}
          hasSpans={hasSpans}
          pageKeys={props.pageKeys ?? [["Enter", t("Save", "保存")]]}
          onClose={() => setShowsHelp(false)}
        />
      )}
    </section>
  );
}
