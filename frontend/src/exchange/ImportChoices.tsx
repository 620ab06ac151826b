import { Card, CheckField, format, SelectField, TextField, t } from "../ui";
import { ColumnChoices } from "./ColumnChoices";
import { optionElements } from "./fields";
import { type Editing, hasAnnotations } from "./UploadSummary";
import { type Choices, ENCODINGS, READERS, type Summary } from "./uploads";

type Mode = NonNullable<Choices["mode"]>;
type Flag =
  | "mask_numbers"
  | "strip_html"
  | "unfinished_as_labelled"
  | "skip_faulty"
  | "as_plain_text"
  | "code_points";

const MODES: Record<Mode, [string, string]> = {
  accepted: [
    t("Accepted", "已采纳的标注"),
    t(
      "They train the model and are exported. Only sentences on which files differ go to a reviewer.",
      "直接用于训练和导出；只有各文件标注不一致的句子交由审核员裁定。",
    ),
  ],
  annotations: [
    t("People's annotations", "各人的标注"),
    t(
      "Each file is one person's work. Where people differ, a reviewer decides.",
      "每个文件是一个人的标注；有分歧的句子交由审核员裁定。",
    ),
  ],
  suggestions: [
    t("Suggestions", "建议"),
    t("Annotators see them, and confirm or correct them.", "显示给标注员，由其确认或修改。"),
  ],
};
const AUTO_DETECT = { "": t("Recognise it", "自动识别") };

export function ImportChoices({ summary, choices, change }: Editing & { summary: Summary }) {
  const mode = choices.mode ?? "accepted";
  const flag = (name: Flag, byDefault = false) => ({
    checked: choices[name] ?? byDefault,
    onChange: ({ target }: { target: HTMLInputElement }) => change({ [name]: target.checked }),
  });
  const html = summary.counts.with_html;
  const noted = (name: string) => summary.notes.some(({ kind }) => kind === name);
  const tagged = summary.files.find((file) => file.format === "tags" && file.columns.length > 0);
  return (
    <Card title={t("How to import", "导入方式")}>
      {(hasAnnotations(summary) || summary.labels.length > 0 || summary.layers?.[0]) && (
        <SelectField
          label={t("The files' labels enter as", "文件中的标注导入为")}
          hint={MODES[mode][1]}
          value={mode}
          onChange={({ target }) => change({ mode: target.value as Mode })}
        >
          {optionElements(
            Object.fromEntries(Object.entries(MODES).map(([id, [name]]) => [id, name])),
          )}
        </SelectField>
      )}
      {tagged && (
        <SelectField
          label={t("Column of tags", "标记所在的列")}
          value={choices.tag_column ?? ""}
          onChange={({ target }) => change({ tag_column: Number(target.value) || null })}
        >
          {optionElements({ "": t("Choose one", "请选择") })}
          {tagged.columns.map((number) => (
            <option key={number} value={number}>
              {t(`Column ${number}`, `第 ${number} 列`)}
            </option>
          ))}
        </SelectField>
      )}
      <ColumnChoices summary={summary} choices={choices} change={change} />
      {(summary.files.some((file) => file.format === "unread-labels") || choices.as_plain_text) && (
        <CheckField
          label={t("Import as plain text", "按纯文本导入")}
          hint={t(
            "Marks stay in the text, and no entity is read from them.",
            "标注符号会留在文本中，不会从中读取实体。",
          )}
          {...flag("as_plain_text")}
        />
      )}
      {(noted("from_utf16") || choices.code_points) && (
        <CheckField
          label={t("Offsets count an emoji as one character", "位置按一个表情符号算一个字符")}
          hint={t(
            "For a file written by a script, and not by doccano.",
            "适用于由脚本生成、而非 doccano 导出的文件。",
          )}
          {...flag("code_points")}
        />
      )}
      <CheckField
        label={t("Mask phone and ID-card numbers", "遮盖电话号码和身份证号")}
        hint={t("Labelled text is never changed.", "已标注的文本不会改动。")}
        {...flag("mask_numbers", true)}
      />
      {(html > 0 || choices.strip_html) && (
        <CheckField
          label={t("Strip HTML", "去除 HTML")}
          hint={
            html > 0 &&
            t(
              `Texts that have it: ${format.number(html)}.`,
              `有 ${format.number(html)} 条文本含有 HTML。`,
            )
          }
          {...flag("strip_html")}
        />
      )}
      {(noted("unfinished") ||
        choices.unfinished_as_labelled ||
        (hasAnnotations(summary) && summary.counts.labelled < summary.counts.sentences)) && (
        <CheckField
          label={t("Take unfinished records as labelled", "把未标完的记录视为已标注")}
          hint={t(
            "Only if someone read them and found no entity.",
            "仅当确有人读过、且其中没有实体时才勾选。",
          )}
          {...flag("unfinished_as_labelled")}
        />
      )}
      {(!summary.is_whole || noted("misquoted") || choices.skip_faulty) && (
        <CheckField
          label={t("Leave out faulty records", "跳过有错误的记录")}
          hint={t("Each is listed in the report.", "它们会逐条列在报告中。")}
          {...flag("skip_faulty")}
        />
      )}
      <TextField
        label={t("Source", "来源")}
        hint={t("Scores and counts are broken down by it.", "评分和统计会按来源分别显示。")}
        placeholder={t("The file's name", "默认为文件名")}
        maxLength={200}
        defaultValue={choices.source}
        onBlur={({ target }) =>
          target.value !== (choices.source ?? "") && change({ source: target.value })
        }
      />
      <SelectField
        label={t("Format", "格式")}
        value={choices.format ?? ""}
        onChange={({ target }) => change({ format: target.value as Choices["format"] })}
      >
        {optionElements({ ...AUTO_DETECT, ...READERS })}
      </SelectField>
      <SelectField
        label={t("Encoding", "编码")}
        value={choices.encoding ?? ""}
        onChange={({ target }) => change({ encoding: target.value as Choices["encoding"] })}
      >
        {optionElements({ ...AUTO_DETECT, ...ENCODINGS })}
      </SelectField>
    </Card>
  );
}
