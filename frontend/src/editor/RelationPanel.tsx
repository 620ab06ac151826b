import { type MouseEvent, memo, useDeferredValue, useLayoutEffect, useRef } from "react";
import { useProject } from "../app/project";
import type { Markup } from "../markup";
import { Button, labelName, labelStyle, t } from "../ui";
import { currentSpan, type Draft, type DraftRelation, type DraftSpan } from "./draft";
import { keyName } from "./LabelButton";
import { displayLabel } from "./labels";
import * as relate from "./relationEdits";
import type { Text } from "./text";
import type { RelationFocus } from "./useRelationFocus";

interface InText {
  text: Text;
  markup: Markup<DraftSpan>;
}

function Term({ text, markup, id }: InText & { id: number }) {
  const project = useProject();
  const span = relate.spanById(markup, id);
  if (!span) return null;
  return (
    <b lang="zh-Hans" style={labelStyle(displayLabel(project, span.label))}>
      {text.slice(span.start, span.end)}
    </b>
  );
}

function Triple({ relation, ...inText }: InText & { relation: DraftRelation }) {
  const label = displayLabel(useProject(), relation.label);
  return (
    <span className="relation-triple">
      <span>
        <Term {...inText} id={relation.head} /> → <Term {...inText} id={relation.tail} />
      </span>
      <small>{labelName(label)}</small>
    </span>
  );
}

interface RowsProps extends InText, Pick<RelationFocus, "focusedKeys" | "pickedKey"> {}

/** It takes no handlers, so that it is drawn again only when what it shows has changed. */
const Rows = memo(function Rows({ focusedKeys, pickedKey, ...inText }: RowsProps) {
  return relate.relationsOf(inText.markup).map((relation) => {
    const key = relate.relationKey(relation);
    return (
      <li
        key={key}
        data-relation={key}
        className={focusedKeys.has(key) ? "focused" : undefined}
        aria-current={key === pickedKey}
      >
        <button type="button">
          <Triple {...inText} relation={relation} />
        </button>
        <button type="button" data-removes aria-label={t("Remove the relation", "删除关系")}>
          ✕
        </button>
      </li>
    );
  });
});

interface Props {
  text: Text;
  draft: Draft;
  focus: RelationFocus;
  onChange: (draft: Draft) => void;
}

/** Scrolls a list, and not the page, to its first element that matches. */
function reveal(list: HTMLElement | null, selector: string) {
  const row = list?.querySelector<HTMLElement>(selector);
  if (!list || !row) return;
  const top = row.offsetTop - list.scrollTop;
  if (top < 0 || top + row.offsetHeight > list.clientHeight) list.scrollTop = row.offsetTop;
}

function RelationList({ text, draft, focus, onChange }: Props) {
  const { markup } = draft;
  const list = useRef<HTMLUListElement>(null);
  // A new sentence is painted first, and its list a moment later.
  const isListed = useDeferredValue(text) === text;
  const current = currentSpan(draft)?.id;
  useLayoutEffect(() => {
    if (list.current) list.current.scrollTop = 0;
  }, [text]);
  useLayoutEffect(() => reveal(list.current, ".focused"), [current, focus.pickedKey]);
  const keyAt = ({ target }: MouseEvent) =>
    (target as Element).closest<HTMLElement>("[data-relation]")?.dataset.relation;

  function onClick(event: MouseEvent) {
    const relation = focus.relations.find((it) => relate.relationKey(it) === keyAt(event));
    const removes = (event.target as Element).closest("[data-removes]");
    if (relation)
      onChange((removes ? relate.removeRelation : relate.pickRelation)(draft, relation));
  }
  if (focus.relations.length === 0) {
    return (
      <p className="muted small">
        {t(
          "Pick a span and press /, or drag from its name to another span.",
          "选中一个标注后按 /，或从它的标签名拖到另一个标注。",
        )}
      </p>
    );
  }
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the clicks are those of the rows' buttons
    <ul
      ref={list}
      className="relation-list"
      onClick={onClick}
      onPointerMove={(event) => focus.hover(keyAt(event))}
      onPointerLeave={() => focus.hover(undefined)}
    >
      {isListed && (
        <Rows {...{ text, markup }} focusedKeys={focus.focusedKeys} pickedKey={focus.pickedKey} />
      )}
    </ul>
  );
}

/** The targets or labels on offer for the relation that is being drawn, each with its key. */
function Offers({ text, draft, focus, onChange }: Props) {
  const project = useProject();
  const { markup, relating } = draft;
  const list = useRef<HTMLUListElement>(null);
  const nearest = focus.targets.find(({ key }) => key === "a")?.span.id;
  const shown = relating?.aim ?? nearest;
  useLayoutEffect(() => reveal(list.current, `[data-target="${shown}"]`), [shown]);
  return (
    <ul ref={list} className="relation-list relation-offers">
      {focus.targets.map(({ span: { id, label }, key }) => (
        <li key={id} data-target={id} aria-current={id === relating?.aim}>
          <button type="button" onClick={() => onChange(relate.relateTo(draft, id))}>
            {key && <kbd>{keyName(key)}</kbd>}
            <Term {...{ text, markup, id }} />
            <small>{labelName(displayLabel(project, label))}</small>
          </button>
        </li>
      ))}
      {relate.openChoices(draft).map((relation, at) => (
        <li
          key={relate.relationKey(relation)}
          aria-current={relate.relationKey(relation) === focus.pickedKey}
        >
          <button type="button" onClick={() => onChange(relate.choose(draft, relation))}>
            {relate.CHOICE_KEYS[at] && <kbd>{relate.CHOICE_KEYS[at]}</kbd>}
            <Triple {...{ text, markup, relation }} />
          </button>
        </li>
      ))}
    </ul>
  );
}

/** Beside the text: its relations, or the next step of the one that is being drawn. */
export function RelationPanel(props: Props) {
  const { draft, focus, onChange } = props;
  const { relating } = draft;
  const picked = relate.pickedRelation(draft);
  if (relating) {
    return (
      <aside className="relation-panel asking">
        <header>
          <h3>
            {relating.to === undefined
              ? t("To which span?", "连到哪个标注？")
              : t("Which relation?", "哪种关系？")}
          </h3>
          <Button kind="quiet" small onClick={() => onChange(relate.cancelRelation(draft))}>
            {t("Cancel", "取消")} <kbd>Esc</kbd>
          </Button>
        </header>
        <Offers {...props} />
      </aside>
    );
  }
  return (
    <aside className="relation-panel">
      <header>
        <h3>
          {t("Relations", "关系")} {focus.relations.length || ""}
        </h3>
        {picked && (
          <Button
            kind="quiet"
            small
            title="="
            onClick={() => onChange(relate.changeRelation(draft, picked))}
          >
            {t("Change", "更改")}
          </Button>
        )}
        <Button
          kind="quiet"
          small
          disabled={!currentSpan(draft)}
          onClick={() => onChange(relate.startRelation(draft))}
        >
          {t("Relate", "连接")} <kbd>/</kbd>
        </Button>
      </header>
      <RelationList {...props} />
    </aside>
  );
}
