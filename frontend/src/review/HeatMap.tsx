import { Card, format, t } from "../ui";
import type { OpenSentences, Report } from "./figures";
import { formatInterval, NOT_DEFINED } from "./wording";

/** Exact F1 above the diagonal and boundary F1 below it. */
export function HeatMap({ report, open }: { report: Report; open: OpenSentences }) {
  const people = Object.keys(report.by_person).map(Number);
  const couples = new Map(report.couples.map((each) => [`${each.first} ${each.second}`, each]));
  function cell(row: number, column: number) {
    if (row === column) return null;
    const couple = couples.get(`${Math.min(row, column)} ${Math.max(row, column)}`);
    const estimate = couple?.agreement[row < column ? "exact" : "boundary"];
    if (!couple || estimate?.value == null) return <span title={NOT_DEFINED}>—</span>;
    const names = `${report.names[couple.first]} · ${report.names[couple.second]}`;
    const sentences = format.number(couple.agreement.sentences);
    return (
      <button
        type="button"
        title={`${names}\n${formatInterval(estimate.interval)}\n${t(`${sentences} sentences`, `${sentences} 句`)}`}
        onClick={() => open(names, { people: [couple.first, couple.second] })}
      >
        <i style={{ opacity: Math.min(0.6, 1 - estimate.value) }} />
        {format.hundredths(estimate.value, people.length > 12 ? 0 : 1)}
      </button>
    );
  }
  return (
    <Card
      title={t("Each pair of people", "两两一致性")}
      lead={t(
        "Exact F1 above the diagonal, boundary F1 below it; redder is lower. A dash is not defined: the two share no sentence with a span. Click a cell for its sentences and a report to download.",
        "对角线上方为完全一致 F1，下方为边界一致 F1，越红越低。“—”表示无定义：两人没有共同标注过含实体的句子。点击格子可查看句子、下载报告。",
      )}
    >
      <div className="table-frame">
        <table className={`heat ${people.length > 12 ? "dense" : ""}`}>
          <thead>
            <tr>
              <td />
              {people.map((id) => (
                <th key={id}>
                  <span>{report.names[id]}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {people.map((row) => (
              <tr key={row}>
                <th>{report.names[row]}</th>
                {people.map((column) => (
                  <td key={column}>{cell(row, column)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  );
}
