import type { ReactNode } from "react";
import { Button } from "./Button";
import { number } from "./format";
import { t } from "./language";

export interface Column<Row> {
  title: ReactNode;
  cell: (row: Row) => ReactNode;
  /** Aligned right: figures, or a row's buttons. */
  numeric?: boolean;
}

interface Props<Row> {
  rows: readonly Row[];
  /** `false` leaves a column out. */
  columns: (Column<Row> | false)[];
  rowKey?: (row: Row) => string | number;
}

export function Table<Row>({ rows, columns, rowKey }: Props<Row>) {
  const shown = columns.filter((column) => column !== false);
  return (
    <div className="table-frame">
      <table className="table">
        <thead>
          <tr>
            {shown.map((column, at) => (
              <th key={at} className={column.numeric ? "numeric" : undefined}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey?.(row) ?? index}>
              {shown.map((column, at) => (
                <td key={at} className={column.numeric ? "numeric" : undefined}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagerProps {
  /** Counted from 1. */
  page: number;
  onPage: (page: number) => void;
  /** The number of pages or, where counting is too slow, whether `more` follow. */
  pages?: number;
  more?: boolean;
}

export function Pager({ page, onPage, pages, more = page < (pages ?? 0) }: PagerProps) {
  if (page === 1 && !more) return null;
  return (
    <nav className="row" aria-label={t("Pages", "分页")} data-repeats>
      <Button small disabled={page === 1} onClick={() => onPage(page - 1)}>
        {t("Previous", "上一页")}
      </Button>
      <span className="muted small">
        {pages ? `${number(page)} / ${number(pages)}` : number(page)}
      </span>
      <Button small disabled={!more} onClick={() => onPage(page + 1)}>
        {t("Next", "下一页")}
      </Button>
    </nav>
  );
}
