import { useEffect, useRef } from "react";
import { useProject } from "../app/project";
import { type Span, sameSpan } from "../markup";
import { useCodeNames } from "../terminology/useCodeNames";
import { attributeName, labelName, labelStyle, t, valueName } from "../ui";
import { factsIn } from "./choosing";
import { type Comparison, DisputeRow, rowsWithSay } from "./DisputeRow";
import { type Fact, factKey, spansOf } from "./facts";
import { type Difference, findLabel } from "./queries";
import { layerNames } from "./wording";

/** Characters shown before a span. They tell two mentions apart, and hold a cue such as 无. */
const CONTEXT = 3;

/** Who said what of one attribute, one span's codes, two spans' relation, or the categories. */
export function LayerDispute(props: { comparison: Comparison; difference: Difference }) {
  const { comparison, difference } = props;
  const { characters, rows, choices, active, onPick } = comparison;
  const { layer, facts } = difference;
  const project = useProject();
  const codeNames = useCodeNames(facts.flatMap(({ code }) => code ?? []));
  const about = facts.slice(0, 1).flatMap(spansOf);
  const value = layer === "attribute" && findLabel(project, facts[0]?.label ?? null);
  const isMoot = choices && !choices.isOpen(difference);
  const box = useRef<HTMLDivElement>(null);
  const isActive = difference === active;
  useEffect(() => {
    if (isActive) box.current?.scrollIntoView({ block: "nearest" });
  }, [isActive]);

  const words = (span: Span) => (
    <span lang="zh-Hans" title={labelName(findLabel(project, span.label))}>
      <small className="muted">
        {characters.slice(Math.max(0, span.start - CONTEXT), span.start).join("")}
      </small>
      <b style={labelStyle(findLabel(project, span.label))}>
        {characters.slice(span.start, span.end).join("")}
      </b>
    </span>
  );
  function wording({ span, label: id, tail, code }: Fact) {
    if (code !== undefined) return [code, codeNames.get(code)].filter(Boolean).join(" ");
    const label = findLabel(project, id ?? null);
    if (!(span && tail && about[0])) return label && span ? valueName(label) : labelName(label);
    return sameSpan(span, about[0]) ? `${labelName(label)} →` : `← ${labelName(label)}`;
  }

  return (
    <div
      ref={box}
      className={`dispute ${isActive ? "active" : ""} ${isMoot ? "moot" : ""}`}
      data-layer={layer}
    >
      <span className="dispute-subject">
        <span className="dispute-kind">{value ? attributeName(value) : layerNames[layer]}</span>
        {about[0] && words(about[0])}
        {about[1] && <> ⋯ {words(about[1])}</>}
        {isMoot && onPick && <small className="muted"> {t("not kept", "未保留")}</small>}
      </span>
      {rowsWithSay(rows, difference).map((row, at) => {
        const said = factsIn(row.markup, facts, project) ?? [];
        return (
          <DisputeRow key={at} {...{ comparison, difference, row }} gridRow={at + 2}>
            {said.length > 0 && (
              <span className="dispute-values" style={{ gridRow: at + 2 }}>
                {said.map((fact) => (
                  <span
                    key={factKey(fact)}
                    style={labelStyle(findLabel(project, fact.label ?? null))}
                  >
                    {wording(fact)}
                  </span>
                ))}
              </span>
            )}
          </DisputeRow>
        );
      })}
    </div>
  );
}
