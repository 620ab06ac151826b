import { useState } from "react";
import { t } from "../ui";
import type { Editing } from "./Findings";
import { Ticks } from "./parts";
import type { Summary } from "./uploads";

type Table = Summary["files"][number];
type Columns = Pick<Table, "question_columns" | "answer_columns">;

/** A summary lists no more files than this. */
const MOST_LISTED = 60;

/** Which columns hold the text, asked once for each set of files that have the same columns. */
export function ColumnChoices({ summary, choices, change }: Editing & { summary: Summary }) {
  const alike = new Map<string, [Table, ...Table[]]>();
  for (const file of summary.files) {
    if (file.columns.length === 0 || file.format === "tags") continue;
    const header = JSON.stringify(file.columns);
    alike.set(header, [file, ...(alike.get(header) ?? [])]);
  }
  // Files that are not listed can be reached only by a choice for the whole upload.
  const forAll = summary.file_count > MOST_LISTED && alike.size === 1;
  const own = choices.files ?? {};
  return [...alike].map(([header, files]) => {
    const names = files.map((file) => file.name).reverse();
    const chosen = forAll ? choices : own[files[0].name];
    const forEach = (columns: Columns) =>
      Object.fromEntries(names.map((name) => [name, { ...own[name], ...columns }]));
    return (
      <TableColumns
        key={header}
        files={summary.file_count > 1 ? names : []}
        names={files[0].columns}
        question_columns={chosen?.question_columns ?? files[0].question_columns}
        answer_columns={chosen?.answer_columns ?? files[0].answer_columns}
        onChange={(columns) =>
          change(forAll ? columns : { files: { ...own, ...forEach(columns) } })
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
  const of = files.slice(0, 3).join(", ") + (files.length > 3 ? " …" : "");
  const about = (label: string) => (of ? t(`${of}: ${label}`, `${of}：${label}`) : label);
  return (
    <>
      <Ticks
        label={about(t("Columns with the question or text", "问题（或正文）所在的列"))}
        names={names}
        chosen={chosen.question_columns}
        onChange={(ticked) =>
          onChange({
            question_columns: inOrder(ticked),
            answer_columns: inOrder(chosen.answer_columns, ticked),
          })
        }
      />
      <Ticks
        label={about(t("Columns with an answer", "回答所在的列"))}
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
