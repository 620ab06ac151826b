import { memo } from "react";
import { useProject } from "../app/project";
import { LabelChip, t } from "../ui";

/** The guidelines, with each label's definition and examples. */
export const GuidelinesPanel = memo(function GuidelinesPanel() {
  const { labels, guidelines } = useProject();
  return (
    <aside className="labelling-guidelines labelling-panel small">
      <h3>{t("Guidelines", "标注规范")}</h3>
      {labels.map((label) => (
        <div key={label.id}>
          <b>
            <LabelChip label={label} />
          </b>{" "}
          {label.key && <kbd>{label.key}</kbd>}
          <p className="prose">{label.definition}</p>
          <p className="muted">{label.examples.join("、")}</p>
        </div>
      ))}
      {guidelines && <p className="labelling-rules prose">{guidelines}</p>}
    </aside>
  );
});
