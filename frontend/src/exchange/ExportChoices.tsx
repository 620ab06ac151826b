import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import type { paths } from "../api/schema";
import { inProject, useProject } from "../app/project";
import { LAYER_NAMES } from "../projects/layerNames";
import { Card, LabelChip, SelectField, TextField, t } from "../ui";
import { CheckboxGroup, optionElements } from "./fields";

export type Query = NonNullable<
  paths["/api/projects/{project_id}/export"]["get"]["parameters"]["query"]
>;
type Format = NonNullable<Query["format"]>;

const TAG_FORMAT_HINT = t("One character and its tag on each line.", "每行一个字及其标记。");
export const WRITERS: Record<Format, [string, string]> = {
  bio: ["BIO", TAG_FORMAT_HINT],
  bmes: ["BMES", TAG_FORMAT_HINT],
  bioes: ["BIOES", TAG_FORMAT_HINT],
  conll: [
    t("BIO for spaCy", "BIO（用于 spaCy）"),
    t("Latin words stay whole, and spaces are left out.", "英文单词不拆开，空白字符不写出。"),
  ],
  jsonl: [
    "JSONL",
    t("Holds any text exactly, with its metadata.", "可原样保存任何文本及其元数据。"),
  ],
  yedda: ["YEDDA", t("An .ann file with marks in the text.", "标记写在文中的 .ann 文件。")],
  brat: [
    "brat",
    t("A zip with a .txt and an .ann for each sentence.", "zip，每句一对 .txt 和 .ann。"),
  ],
  doccano: ["doccano", t("JSONL that doccano imports.", "可导入 doccano 的 JSONL。")],
  "label-studio": [
    "Label Studio",
    t("JSON that Label Studio imports.", "可导入 Label Studio 的 JSON。"),
  ],
  cmeee: ["CMeEE", t("JSON as in the CBLUE benchmark.", "与 CBLUE 评测相同的 JSON。")],
  entities: [
    t("Entity list for Excel", "实体表（Excel）"),
    t("Each entity with its label, count and an example.", "每个实体的标签、次数和例句。"),
  ],
  relations: [
    t("Relation triples for Excel", "关系三元组（Excel）"),
    t("Each head, relation and tail.", "每个关系的头实体、关系和尾实体。"),
  ],
  "relations-csv": [
    t("Relation triples as CSV", "关系三元组（CSV）"),
    t("For a graph database, such as Neo4j.", "可导入 Neo4j 等图数据库。"),
  ],
};
const SPLITS = {
  "": t("One file", "不划分"),
  "7:2:1": t("7:2:1 train, test, dev", "7:2:1 训练、测试、验证"),
  "6:2:2": t("6:2:2 train, test, dev", "6:2:2 训练、测试、验证"),
  custom: t("Another ratio", "其他比例"),
  project: t("The project's own split", "沿用项目现有的划分"),
  folds: t("Folds for cross-validation", "交叉验证"),
};

/** The start of a local day, or of one so many days later. */
function midnight(day: string, later = 0) {
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + later);
  return time.getFullYear() >= 2000 && time.getFullYear() < 10_000 ? time.toISOString() : undefined;
}

interface Props {
  query: Query;
  change: (changes: Query) => void;
}

export function ExportChoices({ query, change }: Props) {
  const project = useProject();
  const available = useQuery({
    queryKey: ["project", project.id, "export", "options"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/export/options", inProject(project))),
  }).data;
  const format = query.format ?? "jsonl";
  const layersOf = (name: string) => available?.formats.find((each) => each.name === name)?.holds;
  const offered = Object.entries(WRITERS).filter(([name]) => !available || layersOf(name));
  const unheld = project.layers
    .filter((layer) => layersOf(format)?.includes(layer) === false)
    .map((layer) => LAYER_NAMES[layer].toLowerCase())
    .join(t(", ", "、"));
  const lacking = unheld && t(`It cannot hold: ${unheld}.`, `无法保存：${unheld}。`);
  const split = query.folds
    ? "folds"
    : (query.split ?? "") in SPLITS
      ? (query.split ?? "")
      : "custom";
  const checkboxesFor = (name: "labels" | "sources" | "meta" | "annotators") => ({
    chosen: query[name] ?? [],
    onChange: (chosen: string[]) => change({ [name]: chosen }),
  });
  return (
    <div className="stack">
      <Card>
        <div className="columns">
          <SelectField
            label={t("Format", "格式")}
            hint={[WRITERS[format][1], lacking].filter(Boolean).join(t(" ", ""))}
            value={format}
            onChange={({ target }) => change({ format: target.value as Format })}
          >
            {optionElements(Object.fromEntries(offered.map(([id, [name]]) => [id, name])))}
          </SelectField>
          <SelectField
            label={t("Whose spans", "导出哪些标注")}
            value={query.per_annotator ? "each" : ""}
            onChange={({ target }) =>
              change({
                per_annotator: Boolean(target.value),
                annotators: [],
                split: undefined,
                folds: undefined,
              })
            }
          >
            {optionElements({
              "": t("The accepted ones", "已采纳的标注"),
              each: t("Each annotator's own", "每位标注者自己的标注"),
            })}
          </SelectField>
        </div>
        {query.per_annotator ? (
          <CheckboxGroup
            label={t("Only these people", "只导出这些人的")}
            names={available?.annotators ?? []}
            {...checkboxesFor("annotators")}
          />
        ) : (
          <div className="columns">
            <SelectField
              label={t("Split", "划分")}
              hint={
                split &&
                t(
                  "No document crosses parts, and no test text is in training.",
                  "同一文档不会跨集合，测试文本不会出现在训练集中。",
                )
              }
              value={split}
              onChange={({ target: { value } }) =>
                change({
                  folds: value === "folds" ? 10 : undefined,
                  split:
                    value === "custom"
                      ? "8:1:1"
                      : value === "folds"
                        ? undefined
                        : value || undefined,
                })
              }
            >
              {optionElements(SPLITS)}
            </SelectField>
            {!["", "project"].includes(split) && (
              <div className="row">
                {split === "custom" && (
                  <TextField
                    label={t("Train:test:dev", "训练:测试:验证")}
                    size={10}
                    defaultValue={query.split}
                    onChange={({ target }) => change({ split: `${target.value} ` })}
                  />
                )}
                {split === "folds" && (
                  <TextField
                    label={t("Folds", "折数")}
                    type="number"
                    min={2}
                    max={100}
                    defaultValue={query.folds}
                    onChange={({ target }) => change({ folds: target.valueAsNumber || 1 })}
                  />
                )}
                <TextField
                  label={t("Seed", "随机种子")}
                  type="number"
                  min={0}
                  max={999_999}
                  defaultValue={query.seed ?? 0}
                  onChange={({ target }) => change({ seed: target.valueAsNumber || 0 })}
                />
              </div>
            )}
          </div>
        )}
      </Card>
      <Card
        title={t("Filters", "筛选")}
        lead={t("With nothing ticked, all is exported.", "不勾选即导出全部。")}
      >
        {project.labels.length > 0 && (
          <CheckboxGroup
            label={t("Only these labels", "只保留这些标签")}
            hint={
              project.layers.includes("nesting") && !layersOf(format)?.includes("nesting")
                ? t(
                    "Of nested spans, this format takes the outer. To get inner ones, tick only their labels.",
                    "遇到嵌套时，此格式只保留外层标注。如需内层标注，请只勾选内层的标签。",
                  )
                : undefined
            }
            names={project.labels.map(({ name }) => name)}
            show={(name) => (
              <LabelChip label={project.labels.find((label) => label.name === name)} />
            )}
            {...checkboxesFor("labels")}
          />
        )}
        {available && available.sources.length > 1 && (
          <CheckboxGroup
            label={t("Only these sources", "只导出这些来源")}
            names={available.sources}
            {...checkboxesFor("sources")}
          />
        )}
        <div className="row">
          <TextField
            label={t("Labelled from", "标注日期从")}
            type="date"
            onChange={({ target }) => change({ since: midnight(target.value) })}
          />
          <TextField
            label={t("up to and including", "到（含当天）")}
            type="date"
            onChange={({ target }) => change({ until: midnight(target.value, 1) })}
          />
        </div>
      </Card>
      {available && ["jsonl", "doccano", "label-studio"].includes(format) && (
        <Card>
          <CheckboxGroup
            label={t("Metadata to include", "要包含的元数据")}
            hint={t(
              "None is included unless you tick it, since it may identify patients.",
              "元数据可能含有患者信息，只有勾选的才会导出。",
            )}
            names={available.meta}
            {...checkboxesFor("meta")}
          />
        </Card>
      )}
    </div>
  );
}
