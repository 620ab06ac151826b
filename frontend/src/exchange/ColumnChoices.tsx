import { useState } from "react";
import { t } from "../ui";
import { CheckboxGroup } from "./fields";
import type { Editing } from "./UploadSummary";
import type { Summary } from "./uploads";

type Table = Summary["files"][number];
type Columns = Pick<Table, "question_columns" | "answer_columns">;

/** The server's summary of an upload lists no more files than this. */
const MAX_LISTED_FILES = 60;

/** Which columns hold the text, asked once for each set of files that have the same columns. */
export function ColumnChoices({ summary, choices, change }: Editing & { summary: Summary }) {
  const filesByHeader = new Map<string, [Table, ...Table[]]>();
  for (const file of summary.files) {
    if (file.columns.length === 0 || file.format === "tags") continue;
    const header = JSON.stringify(file.columns);
    filesByHeader.set(header, [file, ...(filesByHeader.get(header) ?? [])]);
  }
  // Files that are not listed can be reached only by a choice for the whole upload.
  const forAll = summary.file_count > MAX_LISTED_FILES && filesByHeader.size === 1;
  const fileChoices = choices.files ?? {};
  return [...filesByHeader].map(([header, files]) => {
    const names = files.map((file) => file.name).reverse();
    const chosen = forAll ? choices : fileChoices[files[0].name];
    const forEach = (columns: Columns) =>
      Object.fromEntries(names.map((name) => [name, { ...fileChoices[name], ...columns }]));
    return (
      <TableColumns
        key={header}
        files={summary.file_count > 1 ? names : []}
        names={files[0].columns}
        question_columns={chosen?.question_columns ?? files[0].question_columns}
        answer_columns={chosen?.answer_columns ?? files[0].answer_columns}
        onChange={(columns) =>
          change(forAll ? columns : { files: { ...fileChoices, ...forEach(columns) } })
        }
      />
    );
  });
}

interface Props extends Columns {
  files: string[];
  names: string[];
  onChange: (columns: Columns) => void;
}

function TableColumns({ files, names, onChange, ...chosen }: Props) {
  // Columns are joined in the table's order. A title that the reader put first stays first.
  const [title] = useState(chosen.question_columns.length > 1 ? chosen.question_columns[0] : "");
  const inOrder = (ticked: string[], taken: string[] = []) =>
    [...names.filter((name) => name === title), ...names.filter((name) => name !== title)].filter(
      (name) => ticked.includes(name) && !taken.includes(name),
    );
  const fileNames = files.slice(0, 3).join(", ") + (files.length > 3 ? " …" : "");
  const withFileNames = (label: string) =>
    fileNames ? t(`${fileNames}: ${label}`, `${fileNames}：${label}`) : label;
  return (
    <>
      <CheckboxGroup
        label={withFileNames(t("Columns with the question or text", "问题（或正文）所在的列"))}
        names={names}
        chosen={chosen.question_columns}
        onChange={(ticked) =>
          onChange({
            question_columns: inOrder(ticked),
            answer_columns: inOrder(chosen.answer_columns, ticked),
          })
        }
      />
      <CheckboxGroup
        label={withFileNames(t("Columns with an answer", "回答所在的列"))}
        hint={t("The other columns are kept as metadata.", "其余各列存为元数据。")}
        names={names}
        chosen={chosen.answer_columns}
        onChange={(ticked) =>
          onChange({
            question_columns: inOrder(chosen.question_columns, ticked),
            answer_columns: inOrder(ticked),
          })
        }
      />
    </>
  );
}
