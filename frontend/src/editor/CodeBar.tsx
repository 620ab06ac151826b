import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useState } from "react";
import { useProject } from "../app/project";
import { CodePicker } from "../terminology/CodePicker";
import { useCodeNames } from "../terminology/useCodeNames";
import { fetchEarlierCodes, useEarlierCodes } from "../terminology/useEarlierCodes";
import { Button, t } from "../ui";
import { currentSpan, type Draft, type DraftSpan } from "./draft";
import { addCodes, refuseCodes, removeCode } from "./layerEdits";
import { spanById } from "./relationEdits";
import type { Text } from "./text";

/** How long a save waits for an earlier code. After that the picker opens instead. */
const LOOK_UP_MS = 2000;

export interface CodeBarHandle {
  /** True if the key is one of the codes'. */
  onKey: (key: string) => boolean;
  /** A code has been asked for and is on its way, so a save would lack it. */
  isWaiting: boolean;
}

interface Props {
  ref: Ref<CodeBarHandle>;
  text: Text;
  sentenceId: number | undefined;
  draft: Draft;
  onChange: (draft: Draft) => void;
  /** The picker has opened, and has taken room from the text. */
  onOpen: () => void;
  /** Gives the keys back to the editor. */
  onLeave: () => void;
}

/** The current span's codes, the code that its term had before, and the picker. One for each text. */
export function CodeBar({ ref, text, sentenceId, draft, onChange, onOpen, onLeave }: Props) {
  const project = useProject();
  const { markup, rules } = draft;
  const span = currentSpan(draft);
  const termOf = ({ start, end }: DraftSpan) => text.slice(start, end);
  const codable = markup.spans.filter((it) => rules.codes && rules.appliesTo(rules.codes, it));
  const takesCodes = span !== undefined && codable.includes(span);
  const codes = span?.codes ?? [];
  const inProject = useEarlierCodes(sentenceId, codable.map(termOf));
  const coded = codable.find((it) => span && it.codes?.length && termOf(it) === termOf(span));
  const earlier =
    takesCodes && codes.length === 0 ? (coded?.codes ?? inProject.get(termOf(span)) ?? []) : [];
  const names = useCodeNames([...markup.spans.flatMap((it) => it.codes ?? []), ...earlier]);

  /** The ids of the spans for which the picker is open, and for which a code is being looked up. */
  const [pickingFor, setPickingFor] = useState<number>();
  const [waitingFor, setWaitingFor] = useState<number>();
  const isPicking = takesCodes && pickingFor === span.id;
  if (pickingFor !== undefined && !isPicking) setPickingFor(undefined);
  useEffect(() => {
    if (isPicking) onOpen();
  }, [isPicking]);

  const onLookedUp = useEffectEvent((found: string[]) => {
    const wanting = spanById(markup, waitingFor);
    setWaitingFor(undefined);
    if (wanting && found.length > 0) onChange(addCodes(draft, found, wanting));
    else if (wanting === span) setPickingFor(span?.id);
  });
  useEffect(() => {
    const wanting = spanById(markup, waitingFor);
    if (!wanting || sentenceId === undefined) return;
    let isWanted = true;
    void fetchEarlierCodes(project, sentenceId, termOf(wanting)).then(
      (found) => isWanted && onLookedUp(found),
    );
    const timer = setTimeout(() => onLookedUp([]), LOOK_UP_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [waitingFor]);

  function closePicker() {
    setPickingFor(undefined);
    onLeave();
  }
  function pick(code: string, keepOpen: boolean) {
    onChange(codes.includes(code) ? removeCode(draft, code) : addCodes(draft, [code]));
    if (!keepOpen) closePicker();
  }
  function onKey(key: string) {
    if (![";", "'", '"'].includes(key)) return false;
    const refused = refuseCodes(draft, span);
    if (key === '"') onChange(removeCode(draft));
    else if (refused) onChange(refused);
    else if (key === "'" && earlier.length > 0) onChange(addCodes(draft, earlier));
    // The term may have been drawn too recently for its earlier codes to have arrived.
    else if (key === "'" && codes.length === 0 && sentenceId) setWaitingFor(span?.id);
    else setPickingFor(span?.id);
    return true;
  }
  useImperativeHandle(ref, () => ({ onKey, isWaiting: waitingFor !== undefined }));

  const described = (code: string) => (
    <span key={code} title={names.get(code)}>
      <code>{code}</code> {names.get(code)}
    </span>
  );
  return (
    <div className="editor-codes">
      <div className="row">
        <Button small disabled={!takesCodes} onClick={() => setPickingFor(span?.id)}>
          {t("Find a code", "查找编码")} <kbd>;</kbd>
        </Button>
        {codes.map((code) => (
          <span key={code} className="code-chip">
            {described(code)}
            <button
              type="button"
              aria-label={t(`Remove ${code}`, `删除 ${code}`)}
              onClick={() => onChange(removeCode(draft, code))}
            >
              ✕
            </button>
          </span>
        ))}
        {earlier.length > 0 && (
          <button
            type="button"
            className="code-chip earlier"
            onClick={() => onChange(addCodes(draft, earlier))}
          >
            <kbd>'</kbd>
            {t("As before:", "沿用：")}
            {earlier.map(described)}
          </button>
        )}
        {waitingFor !== undefined && (
          <span className="muted small">{t("Looking for its code…", "正在查找编码…")}</span>
        )}
      </div>
      {isPicking && (
        <CodePicker
          term={termOf(span)}
          sentenceId={sentenceId}
          chosen={codes}
          onPick={pick}
          onClose={closePicker}
        />
      )}
    </div>
  );
}
