import { type LayerLabel, labelsOfKind, useProject } from "../app/project";
import { attributeName, labelName, TextField, t } from "../ui";
import { FilterSelect, labelOptions } from "./FilterSelect";
import { idOf, useFilters } from "./urlFilters";

export const LAYER_FILTERS = [
  "attribute",
  "code",
  "code_prefix",
  "coded",
  "relation",
  "category",
  "nested",
];

/** In the address, these ask for spans with no value of an attribute, and for no category. */
export const unsetFilter = (valueId: number) => `-${valueId}`;
export const NO_CATEGORY = "none";

const yesOrNo = (value: string | undefined) => (value ? value === "true" : undefined);

/** The search's parameters for the filters in the address. */
export function layerCriteria(filters: Record<string, string | undefined>) {
  const attribute = idOf(filters.attribute);
  const hasNoCategory = filters.category === NO_CATEGORY;
  return {
    ...(attribute && attribute < 0 ? { attribute_unset: -attribute } : { attribute }),
    code: filters.code,
    code_prefix: filters.code_prefix,
    coded: yesOrNo(filters.coded),
    relation: idOf(filters.relation),
    ...(hasNoCategory ? { categorised: false } : { category: idOf(filters.category) }),
    nested: yesOrNo(filters.nested),
  };
}

/** Each attribute's values, and then its absence. */
function attributeOptions(values: LayerLabel[]) {
  const attributes = new Map<string, LayerLabel[]>();
  for (const value of values) {
    const name = value.name.replace(/=.*/, "");
    attributes.set(name, [...(attributes.get(name) ?? []), value]);
  }
  return [...attributes.values()].flatMap((own) => [
    ...own.map((value) => [value.id, labelName(value)] as const),
    ...own
      .slice(0, 1)
      .map((a) => [unsetFilter(a.id), attributeName(a) + t(": not set", "：未设置")] as const),
  ]);
}

/** A filter or two for each layer that is on. */
export function LayerFilters() {
  const project = useProject();
  const { filters } = useFilters();
  if (project.layers.length === 0) return null;
  const has = (layer: (typeof project.layers)[number]) => project.layers.includes(layer);
  const choice = (name: string) => ({ name, value: filters[name] });
  // A link to one code finds exactly that, and not the longer codes that start with it.
  const codeFilter = filters.code ? "code" : "code_prefix";
  return (
    <div className="corpus-filters of-layers">
      {has("attributes") && (
        <FilterSelect
          label={t("Attribute", "属性")}
          {...choice("attribute")}
          options={attributeOptions(labelsOfKind(project, "attribute"))}
        />
      )}
      {has("codes") && (
        <>
          <TextField
            key={`${codeFilter} ${filters[codeFilter]}`}
            label={filters.code ? t("Code is", "编码为") : t("Code starts with", "编码开头为")}
            name={codeFilter}
            type="search"
            defaultValue={filters[codeFilter]}
          />
          <FilterSelect
            label={t("Coded", "是否已编码")}
            {...choice("coded")}
            options={[
              ["true", t("With a code", "有编码")],
              ["false", t("Without a code", "无编码")],
            ]}
          />
        </>
      )}
      {has("relations") && (
        <FilterSelect
          label={t("Relation", "关系")}
          {...choice("relation")}
          options={labelOptions(labelsOfKind(project, "relation"))}
        />
      )}
      {has("nesting") && (
        <FilterSelect
          label={t("Nesting", "嵌套")}
          {...choice("nested")}
          options={[
            ["true", t("Overlaps another span", "与其他片段重叠")],
            ["false", t("Overlaps none", "不重叠")],
          ]}
        />
      )}
      {has("categories") && (
        <FilterSelect
          label={t("Category", "类别")}
          {...choice("category")}
          options={[
            ...labelOptions(labelsOfKind(project, "category")),
            [NO_CATEGORY, t("No category", "无类别")],
          ]}
        />
      )}
    </div>
  );
}
