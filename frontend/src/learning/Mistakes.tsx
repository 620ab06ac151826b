import type { Schemas } from "../api/client";
import { useProject } from "../app/project";
import { Card, format, Highlighted, Tabs, t } from "../ui";
import "./learning.css";

const KINDS: Record<string, string> = {
  wrong_type: t("Wrong label", "标签错误"),
  wrong_boundary: t("Wrong boundary", "边界错误"),
  split: t("Split", "被拆分"),
  merged: t("Merged", "被合并"),
  missed: t("Missed", "漏标"),
  spurious: t("Spurious", "多标"),
};

export function Mistakes({ groups }: { groups: Schemas["ModelMistakes"][] }) {
  const { labels } = useProject();
  const found = groups.filter((group) => group.count > 0);
  if (found.length === 0) return null;
  return (
    <Card
      title={t("Its errors", "错误示例")}
      lead={t(
        "How many of each kind it made, with up to ten examples.",
        "各类错误的数量，每类最多列出十例。",
      )}
    >
      <Tabs
        param="errors"
        tabs={found.map(({ kind, count, examples }) => ({
          id: kind,
          title: `${KINDS[kind]} ${format.number(count)}`,
          content: examples.map(({ text, gold, predicted }, at) => (
            <div key={at} className="model-mistake">
              <span className="muted small">{t("Accepted", "已确认")}</span>
              <Highlighted text={text} spans={gold} labels={labels} />
              <span className="muted small">{t("Model", "模型")}</span>
              <Highlighted text={text} spans={predicted} labels={labels} suggested />
            </div>
          )),
        }))}
      />
    </Card>
  );
}
