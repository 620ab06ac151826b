import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { can, useProject } from "../app/project";
import { Card, Dialog, Empty, format, LinkButton, Loaded, Page, SelectField, Tabs, t } from "../ui";
import { AgreementReport } from "./AgreementReport";
import { CaseList } from "./CaseList";
import { asking, keyOf, NOT_DEFINED, range, roundName, useRounds } from "./data";
import { type Behind, coefficient, GroupTable, type Open, type Report } from "./figures";
import { Notices } from "./Notices";
import { People } from "./People";
import { Updating } from "./Updating";

const ASSISTANCE = {
  unassisted: t("Neither saw suggestions", "两人都未看建议"),
  assisted: t("Both saw the same suggestions", "两人看到相同的建议"),
  mixed: t("They had different help", "两人看到的建议不同"),
};
type Filter = Pick<Behind, "assistance" | "round">;

function CoupleSummary({ report, people }: { report: Report; people: number[] }) {
  const project = useProject();
  const couple = report.couples.find((c) => c.first === people[0] && c.second === people[1]);
  if (!couple) return null;
  const { exact, boundary, sentences } = couple.agreement;
  const figures = [
    [t("Exact F1", "完全一致 F1"), exact, format.score],
    [t("Boundary F1", "边界一致 F1"), boundary, format.score],
    [t("Cohen's kappa", "Cohen κ"), couple.cohen, coefficient],
  ] as const;
  const asked = `first=${couple.first}&second=${couple.second}&language=${t("en", "zh")}`;
  return (
    <div className="row small">
      {figures.map(([title, { value, interval }, show]) => (
        <span key={title}>
          {title} <b>{value === null ? NOT_DEFINED : show(value)}</b>{" "}
          <span className="muted">{range(interval, show)}</span>
        </span>
      ))}
      <span className="grow">{t(`${sentences} sentences`, `${sentences} 句`)}</span>
      <LinkButton small href={`/api/projects/${project.id}/review/agreement/report?${asked}`}>
        {t("Download report", "下载报告")}
      </LinkButton>
    </div>
  );
}

function Filters({ filter, onChange }: { filter: Filter; onChange: (filter: Filter) => void }) {
  const rounds = useRounds(useProject()).data ?? [];
  return (
    <div className="row">
      <SelectField
        label={t("The figures below cover", "以下数据的范围")}
        value={filter.assistance ?? ""}
        onChange={({ target }) =>
          onChange({ ...filter, assistance: (target.value || undefined) as Filter["assistance"] })
        }
      >
        <option value="">{t("All shared sentences", "所有多人标注的句子")}</option>
        {Object.entries(ASSISTANCE).map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      {rounds.length > 1 && (
        <SelectField
          label={t("Round", "轮次")}
          value={filter.round ?? ""}
          onChange={({ target }) =>
            onChange({ ...filter, round: Number(target.value) || undefined })
          }
        >
          <option value="">{t("All rounds", "所有轮次")}</option>
          {rounds.map((round) => (
            <option key={round.number} value={round.number}>
              {roundName(round)}
            </option>
          ))}
        </SelectField>
      )}
    </div>
  );
}

function Agreement() {
  const project = useProject();
  const [filter, setFilter] = useState<Filter>({});
  const [behind, setBehind] = useState<{ title: string; query: Behind }>();
  const query = useQuery({
    queryKey: keyOf(project, "agreement", filter),
    queryFn: () =>
      ok(api.GET("/api/projects/{project_id}/review/agreement", asking(project, filter))),
    placeholderData: keepPreviousData,
  });
  const open: Open = (title, more) => setBehind({ title, query: { ...filter, ...more } });
  const nothing = (
    <Empty
      title={t("Agreement is not defined yet", "一致性尚无定义")}
      action={
        can(project, "manager") && (
          <LinkButton href={`/projects/${project.id}/team`}>
            {t("Give two people the same sentences", "给两个人分配相同的句子")}
          </LinkButton>
        )
      }
    >
      {t(
        "No two people have labelled the same sentence here.",
        "此范围内还没有两个人标注过同一句话。",
      )}
    </Empty>
  );
  return (
    <Loaded query={query}>
      {(report) => {
        const rows = (Object.keys(ASSISTANCE) as (keyof typeof ASSISTANCE)[]).flatMap((id) => {
          const agreement = report.by_assistance[id];
          return agreement ? [{ name: ASSISTANCE[id], agreement, query: { assistance: id } }] : [];
        });
        return (
          <>
            <Updating job={report.job} title={t("Comparing new annotations", "正在比对新的标注")} />
            {rows.length > 0 && (
              <Card
                title={t("Overall", "总体")}
                lead={t(
                  "Exact F1 is the share of spans that the other person also marked, with the same ends and label; boundary F1 ignores the label. Small figures are 95% intervals. People tend to accept what they are shown, so trust the figure without suggestions.",
                  "完全一致 F1 是另一人也以相同起止和标签标出的片段所占比例；边界一致 F1 不考虑标签。小字为 95% 区间。人们倾向于接受看到的建议，因此应以未看建议时的数字为准。",
                )}
              >
                <GroupTable title="" {...{ rows, open }} floor={report.threshold} />
              </Card>
            )}
            {(rows.length > 0 || filter.round) && <Filters filter={filter} onChange={setFilter} />}
            {report.couples.length > 0 ? (
              <AgreementReport {...{ report, open }} />
            ) : (
              report.job === null && nothing
            )}
            {behind && (
              <Dialog wide title={behind.title} onClose={() => setBehind(undefined)}>
                <CoupleSummary report={report} people={behind.query.people ?? []} />
                <CaseList
                  name={behind.query}
                  fetch={(page) =>
                    ok(
                      api.GET(
                        "/api/projects/{project_id}/review/agreement/sentences",
                        asking(project, { ...behind.query, ...page }),
                      ),
                    )
                  }
                />
              </Dialog>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

export default function AgreementPage() {
  return (
    <Page
      title={t("Agreement", "一致性")}
      lead={t(
        "How alike people label the same sentences. Click any figure for the sentences behind it.",
        "不同的人标注同一句话时有多一致。点击任一数字可查看对应的句子。",
      )}
    >
      {can(useProject(), "manager") && <Notices />}
      <Tabs
        tabs={[
          { id: "agreement", title: t("Between people", "相互一致性"), content: <Agreement /> },
          { id: "people", title: t("Each person's accuracy", "个人准确率"), content: <People /> },
        ]}
      />
    </Page>
  );
}
