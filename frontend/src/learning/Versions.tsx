import { useState } from "react";
import { Link } from "wouter";
import { useProject } from "../app/project";
import { Button, Card, Empty, format, LinkButton, Loaded, Pager, Table, t } from "../ui";
import { Comparison } from "./Comparison";
import { formatF1Interval, tierNames, useVersions, type Version, versionName } from "./queries";
import { ServeButton, VersionState } from "./VersionActions";

const PAGE_SIZE = 12;

export function Versions() {
  const project = useProject();
  const [page, setPage] = useState(1);
  const [tier, setTier] = useState<Version["tier"]>();
  const [ticked, setTicked] = useState<number[]>([]);
  const [comparing, setComparing] = useState(false);
  const versions = useVersions({ tier, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE + 1 });
  const tick = (number: number, on: boolean) =>
    setTicked(on ? [...ticked.slice(-1), number] : ticked.filter((each) => each !== number));
  if (!tier && versions.data?.length === 0) {
    return (
      <Empty
        title={t("No model has been trained yet", "还没有训练过模型")}
        action={
          <LinkButton href={`/projects/${project.id}/label`}>{t("Label", "去标注")}</LinkButton>
        }
      >
        {t(
          "The first comes seconds after three sentences with spans are accepted.",
          "确认三句含实体的句子后，数秒内就会有第一个模型。",
        )}
      </Empty>
    );
  }
  return (
    <Card
      title={t("Versions", "版本")}
      lead={t(
        "Each F1 is on the held-out set of its day. Tick two versions to compare them on today's.",
        "各版本的 F1 是在当时的留出集上测得的。勾选两个版本，可在当前留出集上比较。",
      )}
      actions={
        <>
          <select
            className="input run-picker"
            aria-label={t("Kind", "类别")}
            onChange={(event) => {
              setTier((event.target.value || undefined) as Version["tier"]);
              setPage(1);
            }}
          >
            <option value="">{t("Both models", "全部模型")}</option>
            <option value="main">{tierNames.main}</option>
            <option value="quick">{tierNames.quick}</option>
          </select>
          <Button disabled={ticked.length < 2} onClick={() => setComparing(true)}>
            {t("Compare", "比较")}
          </Button>
        </>
      }
    >
      <Loaded query={versions}>
        {(rows) => (
          <>
            <Table
              rows={rows.slice(0, PAGE_SIZE)}
              rowKey={(row) => row.number}
              columns={[
                {
                  title: "",
                  cell: (row) => (
                    <input
                      type="checkbox"
                      aria-label={t(`Compare ${versionName(row)}`, `比较 ${versionName(row)}`)}
                      disabled={!row.has_weights}
                      checked={ticked.includes(row.number)}
                      onChange={(event) => tick(row.number, event.target.checked)}
                    />
                  ),
                },
                {
                  title: t("Version", "版本"),
                  cell: (row) => (
                    <Link href={`/projects/${project.id}/models/${row.number}`}>
                      {versionName(row)}
                    </Link>
                  ),
                },
                { title: t("Trained", "训练时间"), cell: (row) => format.dateTime(row.created_at) },
                {
                  title: t("Sentences", "训练句数"),
                  numeric: true,
                  cell: (row) => format.number(row.sentences),
                },
                {
                  title: t("Held out", "留出句数"),
                  numeric: true,
                  cell: (row) => format.number(row.held_out),
                },
                {
                  title: "F1",
                  numeric: true,
                  cell: (row) => <strong>{format.score(row.score.f1)}</strong>,
                },
                {
                  title: t("95% interval", "95% 区间"),
                  numeric: true,
                  cell: (row) => formatF1Interval(row.score),
                },
                {
                  title: t("State", "状态"),
                  cell: (row) => (
                    <span title={row.explanation}>
                      <VersionState version={row} />
                    </span>
                  ),
                },
                { title: "", numeric: true, cell: (row) => <ServeButton small version={row} /> },
              ]}
            />
            <Pager page={page} onPage={setPage} more={rows.length > PAGE_SIZE} />
          </>
        )}
      </Loaded>
      {comparing && (
        <Comparison
          first={Math.min(...ticked)}
          second={Math.max(...ticked)}
          onClose={() => setComparing(false)}
        />
      )}
    </Card>
  );
}
