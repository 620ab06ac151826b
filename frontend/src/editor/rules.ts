import type { LayerLabel, Project } from "../app/project";
import { type Markup, type Span, withSpans } from "../markup";
import { isSuggestion } from "./suggestions";

type Schema = Pick<Project, "layer_labels" | "merged_labels" | "several_categories">;

export const isFlag = (value: LayerLabel) => !value.name.includes("=");
const attributeOf = (value: LayerLabel) => value.name.split("=")[0];

/**
 * What a project's schema allows the editor to do. It mirrors `labelling/validation.py`.
 * A draft may name labels that were merged since it was opened, so ids are read through merges.
 */
export class Rules {
  readonly nesting: boolean;
  /** The values of all attributes, flags included. */
  readonly values: LayerLabel[];
  /** The same values, in a list for each attribute. */
  readonly attributes: LayerLabel[][];
  /** The switch of the layer, if it is on. */
  readonly codes: LayerLabel | undefined;
  readonly relations: LayerLabel[];
  readonly categories: LayerLabel[];
  readonly severalCategories: boolean;
  readonly hasLayers: boolean;

  constructor(
    private readonly schema: Schema,
    readonly spansFixed = false,
  ) {
    const ofKind = (kind: LayerLabel["kind"]) => schema.layer_labels.filter((a) => a.kind === kind);
    this.nesting = ofKind("nesting").length > 0;
    this.values = ofKind("attribute");
    this.attributes = [...new Set(this.values.map(attributeOf))].map((name) =>
      this.values.filter((value) => attributeOf(value) === name),
    );
    this.codes = ofKind("codes")[0];
    this.relations = ofKind("relation");
    this.categories = ofKind("category");
    this.severalCategories = schema.several_categories;
    this.hasLayers = schema.layer_labels.length > 0;
  }

  private resolve(id: number) {
    return this.schema.merged_labels[id] ?? id;
  }

  /** The value, relation or category that an id stands for now. Undefined if it was deleted. */
  label(id: number) {
    const now = this.resolve(id);
    return this.schema.layer_labels.find((label) => label.id === now);
  }

  /** Whether `label` is among the ids. */
  includes(ids: readonly number[] | undefined, label: LayerLabel) {
    return ids?.some((id) => this.resolve(id) === label.id) ?? false;
  }

  /** All values of the attribute that `value` belongs to. */
  attribute(value: LayerLabel) {
    return this.attributes.find((values) => values.includes(value)) ?? [value];
  }

  /** Whether a value, or the switch of codes, applies to a span. */
  appliesTo({ applies_to }: LayerLabel, span: Span) {
    return applies_to?.includes(this.resolve(span.label)) ?? true;
  }

  joins({ pairs }: LayerLabel, head: Span, tail: Span) {
    const [from, to] = [this.resolve(head.label), this.resolve(tail.label)];
    return pairs?.some(([a, b]) => a === from && b === to) ?? true;
  }

  /** The span's values that are worth showing: all but the defaults of choices. */
  markedValues(span: Span) {
    return (span.attributes ?? []).filter((id) => {
      const value = this.label(id);
      return !value?.is_default || isFlag(value);
    });
  }

  /**
   * Gives a span the default of each choice for which it has no value. Only a new span gets the
   * flags that are on by default, since on any other span a person may have turned them off.
   */
  withDefaults<S extends Span>(span: S, isNew = isSuggestion(span)): S {
    const { attributes = [] } = span;
    // A deleted value may have been "absent", which must not turn into "present" unasked.
    if (!attributes.every((id) => this.label(id))) return span;
    const missing = this.attributes
      .filter((values) => !values.some((value) => this.includes(attributes, value)))
      .flatMap((values) => values.filter((v) => v.is_default && this.appliesTo(v, span)))
      .filter((value) => isNew || !isFlag(value))
      .map(({ id }) => id);
    return missing.length > 0 ? { ...span, attributes: [...attributes, ...missing] } : span;
  }

  /** `withDefaults` for each span. */
  fillDefaults<S extends Span>(markup: Markup<S>): Markup<S> {
    if (this.values.length === 0) return markup;
    return withSpans(
      markup,
      markup.spans.map((span) => this.withDefaults(span)),
    );
  }

  /** The span without the values and codes that do not apply to it. */
  fitted<S extends Span>(span: S): S {
    const fits = (label?: LayerLabel) => !label || this.appliesTo(label, span);
    return {
      ...span,
      ...(span.attributes && { attributes: span.attributes.filter((id) => fits(this.label(id))) }),
      ...(span.codes && !fits(this.codes) && { codes: [] }),
    };
  }
}

export const PLAIN_SPANS = new Rules({
  layer_labels: [],
  merged_labels: {},
  several_categories: false,
});
