import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { can, ProjectContext, useProject } from "../app/project";
import {
  Card,
  Dialog,
  Empty,
  Figure,
  format,
  LinkButton,
  Loaded,
  Page,
  SelectField,
  Tabs,
  t,
} from "../ui";
import { AgreementReport } from "./AgreementReport";
import { CaseList } from "./CaseList";
import {
  coefficient,
  FigureButton,
  GroupTable,
  type OpenSentences,
  type Report,
  type SentencesQuery,
} from "./figures";
import { LayerAgreement } from "./LayerAgreement";
import { LowAgreementNotices } from "./LowAgreementNotices";
import { PersonAccuracy } from "./PersonAccuracy";
import { reviewKey, useRounds, withQuery } from "./queries";
import { RefreshAfterJob } from "./RefreshAfterJob";
import { labelsWith } from "./withLabels";
import { formatInterval, layerNames, NOT_DEFINED, roundName } from "./wording";

const ASSISTANCE = {
  unassisted: t("Neither saw suggestions", "两人都未看建议"),
  assisted: t("Both saw the same suggestions", "两人看到相同的建议"),
  mixed: t("They had different help", "两人看到的建议不同"),
};
type Filter = Pick<SentencesQuery, "assistance" | "round">;

function PairSummary({ report, query }: { report: Report; query: SentencesQuery }) {
  const project = useProject();
  const { people = [], round, assistance } = query;
  const couple = report.couples.find((c) => c.first === people[0] && c.second === people[1]);
  if (!couple || query.layer) return null;
  const { exact, boundary, sentences } = couple.agreement;
  const figures = [
    [t("Exact F1", "完全一致 F1"), exact, format.score],
    [t("Boundary F1", "边界一致 F1"), boundary, format.score],
    [t("Cohen's kappa", "Cohen κ"), couple.cohen, coefficient],
  ] as const;
  const reportQuery = new URLSearchParams({
    first: `${couple.first}`,
    second: `${couple.second}`,
    language: t("en", "zh"),
    ...(round && { round: `${round}` }),
    ...(assistance && { assistance }),
  });
  return (
    <div className="row small">
      {figures.map(([title, { value, interval }, show]) => (
        <span key={title}>
          {title} <b>{value === null ? NOT_DEFINED : show(value)}</b>{" "}
          <span className="muted">{formatInterval(interval, show)}</span>
        </span>
      ))}
      <span className="grow">{t(`${sentences} sentences`, `${sentences} 句`)}</span>
      <LinkButton small href={`/api/projects/${project.id}/review/agreement/report?${reportQuery}`}>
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
        label={t("Sentences", "句子范围")}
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

function Headline({
  report,
  filter,
  open,
}: {
  report: Report;
  filter: Filter;
  open: OpenSentences;
}) {
  const { exact, sentences } = report.overall;
  const scope = [
    filter.round && roundName({ number: filter.round }),
    filter.assistance && ASSISTANCE[filter.assistance],
  ].filter(Boolean);
  const overall = report.layers.length
    ? t("Agreement on spans", "片段的一致性")
    : t("Overall agreement", "总体一致性");
  const title = scope.join(" · ") || overall;
  const [count, interval] = [format.number(sentences), formatInterval(exact.interval)];
  return (
    <Figure
      title={title}
      value={
        <FigureButton onClick={() => open(title, {})}>
          {exact.value === null ? NOT_DEFINED : format.score(exact.value)}
        </FigureButton>
      }
      note={
        interval
          ? t(
              `95% interval ${interval}, on ${count} sentences`,
              `95% 区间 ${interval}，共 ${count} 句`,
            )
          : t(`Sentences: ${count}. Too few for an interval.`, `共 ${count} 句，不足以估计区间。`)
      }
    >
      {t(
        "Exact F1: of every 100 spans, how many the other person also marked, with the same ends and label. Only answers made before any feedback count.",
        "完全一致 F1：每 100 个片段中，另一人也以相同起止和标签标出的个数。只计入得到任何反馈之前的标注。",
      )}
    </Figure>
  );
}

function ByAssistance({ report, open }: { report: Report; open: OpenSentences }) {
  const rows = (Object.keys(ASSISTANCE) as (keyof typeof ASSISTANCE)[]).flatMap((id) => {
    const agreement = report.by_assistance[id];
    return agreement ? [{ name: ASSISTANCE[id], agreement, query: { assistance: id } }] : [];
  });
  return (
    <Card
      title={t("With and without suggestions", "按是否看到建议")}
      lead={t(
        "People tend to accept what they are shown, which raises agreement. Boundary F1 ignores the label. Small figures are 95% intervals.",
        "人们倾向于接受看到的建议，这会抬高一致性。边界一致 F1 不考虑标签。小字为 95% 区间。",
      )}
    >
      <GroupTable title="" {...{ rows, open }} threshold={report.threshold} />
    </Card>
  );
}

function NothingShared() {
  const project = useProject();
  return (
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
        "No two people have labelled the same sentence here before any feedback on it.",
        "此范围内还没有两个人在得到反馈之前标注过同一句话。",
      )}
    </Empty>
  );
}

function Agreement() {
  const project = useProject();
  const [filter, setFilter] = useState<Filter>({});
  const [opened, setOpened] = useState<{ title: string; query: SentencesQuery }>();
  const query = useQuery({
    queryKey: reviewKey(project, "agreement", filter),
    // A report carries its own filter, since it stays on the screen while the next one loads.
    queryFn: async () => ({
      shown: filter,
      report: await ok(
        api.GET("/api/projects/{project_id}/review/agreement", withQuery(project, filter)),
      ),
    }),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={query}>
      {({ report, shown }) => {
        const open: OpenSentences = (title, more) =>
          setOpened({ title, query: { ...shown, ...more } });
        const hasLayers = report.layers.length > 0;
        const isShared = report.couples.length > 0;
        return (
          <ProjectContext value={{ ...project, ...labelsWith(project, report.retired_labels) }}>
            <RefreshAfterJob
              job={report.job}
              title={t("Comparing new annotations", "正在比对新的标注")}
            />
            {isShared && <Headline {...{ report, open }} filter={shown} />}
            {(isShared || hasLayers || filter.round || filter.assistance) && (
              <Filters filter={filter} onChange={setFilter} />
            )}
            {hasLayers && <LayerAgreement {...{ report, open }} />}
            {hasLayers && isShared && <h2>{layerNames.span}</h2>}
            {isShared ? (
              <>
                <ByAssistance {...{ report, open }} />
                <AgreementReport {...{ report, open }} />
              </>
            ) : (
              report.job === null && !hasLayers && <NothingShared />
            )}
            {opened && (
              <Dialog wide title={opened.title} onClose={() => setOpened(undefined)}>
                <PairSummary report={report} query={opened.query} />
                <CaseList
                  name={opened.query}
                  retired={report.retired_labels}
                  fetch={(page) =>
                    ok(
                      api.GET(
                        "/api/projects/{project_id}/review/agreement/sentences",
                        withQuery(project, { ...opened.query, ...page }),
                      ),
                    )
                  }
                />
              </Dialog>
            )}
          </ProjectContext>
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
      {can(useProject(), "manager") && <LowAgreementNotices />}
      <Tabs
        tabs={[
          { id: "agreement", title: t("Between people", "相互一致性"), content: <Agreement /> },
          {
            id: "people",
            title: t("Each person's accuracy", "个人准确率"),
            content: <PersonAccuracy />,
          },
        ]}
      />
    </Page>
  );
}
