import { allLabels, useProject } from "../app/project";
import { Card, Figure, Figures, format, Highlighted, labelName, Table, t } from "../ui";
import { optionElements } from "./fields";
import { type Choices, ENCODINGS, FORMATS, SPLITS, type Summary } from "./uploads";

export interface Editing {
  choices: Choices;
  change: (changes: Choices) => void;
}

interface Props {
  summary: Summary;
  /** Absent once the files are imported, when the choices can no longer change. */
  editing?: Editing;
}

export const hasAnnotations = ({ counts }: Summary) => counts.labelled + counts.added_to_known > 0;

export function Counts({ counts }: Pick<Summary, "counts">) {
  const n = format.number;
  const open = counts.sentences - counts.labelled;
  return (
    <Figures>
      <Figure title={t("New sentences", "新增句子")} value={n(counts.sentences)}>
        {t(
          `Documents: ${n(counts.documents)}. Sentences still to label: ${n(open)}.`,
          `来自 ${n(counts.documents)} 篇文档，其中 ${n(open)} 句待标注。`,
        )}
      </Figure>
      {counts.labelled + counts.added_to_known > 0 && (
        <Figure title={t("Annotations", "标注")} value={n(counts.labelled + counts.added_to_known)}>
          {t(
            `Each is one person's work on one sentence. Entities in them: ${n(counts.spans)}.`,
            `一人标一句算一份，共含 ${n(counts.spans)} 个实体。`,
          )}
        </Figure>
      )}
      {Boolean(counts.differing) && (
        <Figure title={t("Need a reviewer", "需要审核")} value={n(counts.differing)}>
          {t(
            "Sentences whose annotations differ. They neither train nor export until decided.",
            "这些句子的各份标注不一致，裁定之前不用于训练和导出。",
          )}
        </Figure>
      )}
      {counts.suggested > 0 && (
        <Figure title={t("With suggestions", "带建议的句子")} value={n(counts.suggested)}>
          {t("They count once a person confirms them.", "经人确认后才算标注。")}
        </Figure>
      )}
      {counts.known > 0 && (
        <Figure title={t("Duplicates", "重复")} value={n(counts.known)}>
          {t("Documents that are not added a second time.", "这些文档不会再次添加。")}
        </Figure>
      )}
    </Figures>
  );
}

export function Files({ summary, editing }: Props) {
  const fileChoices = editing?.choices.files ?? {};
  const set = (name: string, changes: (typeof fileChoices)[string]) =>
    editing?.change({ files: { ...fileChoices, [name]: { ...fileChoices[name], ...changes } } });
  const showsAnnotators =
    hasAnnotations(summary) && (!editing || editing.choices.mode === "annotations");
  return (
    <Card title={t("Files", "文件")}>
      <Table
        rows={summary.files}
        rowKey={(file) => file.name}
        columns={[
          { title: t("Name", "名称"), cell: ({ name }) => <span className="prose">{name}</span> },
          {
            title: t("Format", "格式"),
            cell: (file) =>
              [FORMATS[file.format], ENCODINGS[file.encoding]].filter(Boolean).join(", ") || "—",
          },
          {
            title: t("Records", "记录"),
            numeric: true,
            cell: (file) => format.number(file.records),
          },
          showsAnnotators && {
            title: t("Annotator", "标注者"),
            cell: ({ name, annotator, format }) =>
              format.endsWith("-config") ? null : editing ? (
                <input
                  key={annotator}
                  className="input"
                  size={10}
                  aria-label={t(`Who labelled ${name}`, `${name} 的标注者`)}
                  defaultValue={annotator}
                  onBlur={({ target }) =>
                    target.value !== annotator && set(name, { annotator: target.value })
                  }
                />
              ) : (
                annotator
              ),
          },
          {
            title: t("Split", "划分"),
            cell: ({ name, split }) =>
              editing ? (
                <select
                  className="input"
                  aria-label={t(`The split of ${name}`, `${name} 的划分`)}
                  value={fileChoices[name]?.split || split}
                  onChange={({ target }) => set(name, { split: target.value as Choices["split"] })}
                >
                  {optionElements({ "": t("Automatic", "自动"), ...SPLITS })}
                </select>
              ) : (
                (SPLITS[split] ?? t("Automatic", "自动"))
              ),
          },
        ]}
      />
      {summary.file_count > summary.files.length && (
        <p className="muted small">
          {t(
            `These are the first of ${format.number(summary.file_count)} files.`,
            `共 ${format.number(summary.file_count)} 个文件，这里只列出前面的。`,
          )}
        </p>
      )}
    </Card>
  );
}

export function Keys({ rows }: { rows: NonNullable<Summary["label_keys"]> }) {
  const labels = allLabels(useProject());
  // A span's label comes last, so that it wins over a namesake of another kind.
  const projectLabels = new Map(labels.reverse().map((label) => [label.name, labelName(label)]));
  return (
    <Card
      title={t("Keys", "快捷键")}
      lead={t(
        "The YEDDA configuration sets these keys for everyone in the project.",
        "YEDDA 配置会为项目中的所有人设置这些快捷键。",
      )}
    >
      <Table
        rows={rows}
        rowKey={(row) => row.label}
        columns={[
          { title: t("Label", "标签"), cell: ({ label }) => projectLabels.get(label) ?? label },
          { title: t("Key", "快捷键"), cell: ({ key }) => (key ? <kbd>{key}</kbd> : "—") },
          { title: t("Changes", "变化"), cell: ({ note }) => note },
        ]}
      />
    </Card>
  );
}

export function Samples({ samples }: Pick<Summary, "samples">) {
  const labels = allLabels(useProject());
  return (
    <Card
      title={t("Samples", "样例")}
      lead={t("If they look garbled, choose another encoding.", "如果显示为乱码，请改选编码。")}
    >
      <ul className="file-samples">
        {samples.map(({ place, ...sample }, index) => (
          <li key={index}>
            <Highlighted {...sample} labels={labels} />
            <div className="muted small prose">{place}</div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
