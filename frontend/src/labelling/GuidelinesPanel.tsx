import { memo } from "react";
import { type Label, labelsOfKind, useProject } from "../app/project";
import { keyName } from "../editor/LabelButton";
import { LabelChip, t } from "../ui";

function Definitions({ title, labels }: { title: string; labels: Label[] }) {
  return (
    <>
      <h3>{title}</h3>
      {labels.length > 0 && (
        <section>
          {labels.map((label) => (
            <div key={label.id}>
              <b>
                <LabelChip label={label} />
              </b>{" "}
              {label.key && <kbd>{keyName(label.key)}</kbd>}
              <p className="prose">{label.definition}</p>
              <p className="muted">{label.examples.join("、")}</p>
            </div>
          ))}
        </section>
      )}
    </>
  );
}

/** The guidelines, with the definition and examples of each label of every kind. */
export const GuidelinesPanel = memo(function GuidelinesPanel() {
  const project = useProject();
  const switches = [...labelsOfKind(project, "nesting"), ...labelsOfKind(project, "codes")];
  const layers: [string, Label[]][] = [
    [t("Attributes", "属性"), labelsOfKind(project, "attribute")],
    [t("Relations", "关系"), labelsOfKind(project, "relation")],
    [t("Categories", "类别"), labelsOfKind(project, "category")],
    [t("Other layers", "其他标注层"), switches.filter(({ definition }) => definition)],
  ];
  return (
    <aside className="labelling-guidelines labelling-panel small">
      <Definitions title={t("Guidelines", "标注规范")} labels={project.labels} />
      {layers.map(
        ([title, labels]) =>
          labels.length > 0 && <Definitions key={title} {...{ title, labels }} />,
      )}
      {project.guidelines && <p className="labelling-rules prose">{project.guidelines}</p>}
    </aside>
  );
});
