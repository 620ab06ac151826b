/** How a term is treated in one place: its label, or its codes. Showing that, and choosing it. */
import { useState } from "react";
import { useProject } from "../app/project";
import { CodePicker } from "../terminology/CodePicker";
import { useCodeNames } from "../terminology/useCodeNames";
import { Button, format, LabelChip, labelName, SelectField, t } from "../ui";
import { findLabel } from "./queries";

/** With `codes`, the label does not count. */
export interface TreatmentValue {
  label: number | null;
  codes?: string[] | null;
}

const UNLABELLED = t("Unlabelled", "未标注");
const RETIRED = t("A label since merged or deleted", "已合并或删除的标签");

function Codes({ codes, brief }: { codes: string[]; brief?: boolean }) {
  const names = useCodeNames(brief ? [] : codes);
  if (codes.length === 0) return <span className="muted">{t("No code", "无编码")}</span>;
  return codes.map((code, at) => (
    <span key={code}>
      {at > 0 && " + "}
      <code>{code}</code> {names.get(code)}
    </span>
  ));
}

/** `brief` leaves out the names of codes. */
export function Treatment({ label, codes, brief }: TreatmentValue & { brief?: boolean }) {
  const project = useProject();
  if (codes) return <Codes {...{ codes, brief }} />;
  if (label === null) return <span className="muted">{UNLABELLED}</span>;
  const found = findLabel(project, label);
  return found ? <LabelChip label={found} /> : <span className="muted">{RETIRED}</span>;
}

export function LabelChoice(props: {
  label: number | null;
  onChange: (label: number | null) => void;
}) {
  const { label, onChange } = props;
  const project = useProject();
  return (
    <SelectField
      label={t("It should be", "应标为")}
      value={label ?? ""}
      onChange={({ target }) => onChange(Number(target.value) || null)}
    >
      {label !== null && !findLabel(project, label) && <option value={label}>{RETIRED}</option>}
      {project.labels.map((each) => (
        <option key={each.id} value={each.id}>
          {labelName(each)}
        </option>
      ))}
      <option value="">{UNLABELLED}</option>
    </SelectField>
  );
}

interface CodesChoiceProps {
  term: string;
  codes: string[];
  /** The sets of codes that the term has now. */
  inUse: (TreatmentValue & { count: number })[];
  onChange: (codes: string[]) => void;
}

export function CodesChoice({ term, codes, inUse, onChange }: CodesChoiceProps) {
  const [isSearching, setIsSearching] = useState(false);
  const isChosen = (other: TreatmentValue) => JSON.stringify(other.codes) === JSON.stringify(codes);
  const options = inUse.some(isChosen) ? inUse : [...inUse, { label: null, codes, count: 0 }];
  function pick(code: string, keepOpen: boolean) {
    const others = codes.filter((each) => each !== code);
    if (keepOpen) onChange(others.length < codes.length ? others : [...others, code].sort());
    else onChange([code]);
    setIsSearching(keepOpen);
  }
  return (
    <>
      <div className="row" role="radiogroup" aria-label={t("It should have", "编码应为")}>
        <b className="small">{t("It should have", "编码应为")}</b>
        {options.map((option) => (
          <label key={`${option.codes}`}>
            <input
              type="radio"
              name="codes"
              checked={isChosen(option)}
              onChange={() => onChange(option.codes ?? [])}
            />{" "}
            <Treatment {...option} />{" "}
            <small className="muted">× {format.number(option.count)}</small>
          </label>
        ))}
        <Button small onClick={() => setIsSearching(!isSearching)}>
          {t("Another code…", "其他编码…")}
        </Button>
      </div>
      {isSearching && (
        <CodePicker
          term={term}
          chosen={codes}
          onPick={pick}
          onClose={() => setIsSearching(false)}
        />
      )}
    </>
  );
}
