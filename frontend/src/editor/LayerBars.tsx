import type { LayerLabel } from "../app/project";
import { attributeName, labelName, t, valueName } from "../ui";
import { currentSpan, type Draft } from "./draft";
import { LabelButton } from "./LabelButton";
import { toggleCategory, toggleValue } from "./layerEdits";
import { isFlag } from "./rules";

interface Props {
  draft: Draft;
  onChange: (draft: Draft) => void;
}

/** Every value is always listed, and disabled where it does not apply, so that the text stays put. */
export function AttributeBar({ draft, onChange }: Props) {
  const { rules } = draft;
  const span = currentSpan(draft);
  function button(value: LayerLabel) {
    const has = rules.includes(span?.attributes, value);
    return (
      <LabelButton
        key={value.id}
        label={value}
        title={value.definition || undefined}
        aria-pressed={has}
        disabled={!has && !(span && rules.appliesTo(value, span))}
        onClick={() => onChange(toggleValue(draft, value))}
      >
        {valueName(value)}
      </LabelButton>
    );
  }
  return (
    <div className="editor-choices editor-attributes">
      {rules.attributes.map((values) => {
        const [first] = values as [LayerLabel];
        return (
          <fieldset key={first.id} aria-label={attributeName(first)}>
            {!isFlag(first) && <span>{attributeName(first)}</span>}
            {values.map(button)}
          </fieldset>
        );
      })}
    </div>
  );
}

export function CategoryBar({ draft, onChange }: Props) {
  const { rules, markup } = draft;
  const title = rules.severalCategories ? t("Categories", "类别（多选）") : t("Category", "类别");
  return (
    <div className="editor-choices editor-categories">
      <fieldset aria-label={title}>
        <span>{title}</span>
        {rules.categories.map((category) => (
          <LabelButton
            key={category.id}
            label={category}
            title={category.definition || undefined}
            aria-pressed={rules.includes(markup.categories, category)}
            onClick={() => onChange(toggleCategory(draft, category))}
          >
            {labelName(category)}
          </LabelButton>
        ))}
      </fieldset>
    </div>
  );
}
