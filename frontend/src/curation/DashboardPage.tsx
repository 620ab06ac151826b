import { Link } from "wouter";
import { useProject } from "../app/project";
import { Card, Chart, Figure, Figures, format, Loaded, Page, t } from "../ui";
import { locale } from "../ui/language";
import { ByLabel, BySource } from "./EntityTables";
import { LayerFigures } from "./LayerFigures";
import { NextSteps, NoText } from "./NextSteps";
import { STATE_IDS, STATES } from "./sentenceStates";
import { corpusLink } from "./urlFilters";
import { type Dashboard, useDashboard } from "./useDashboard";
import "./curation.css";

/** A bare date would be read as midnight in Greenwich, which is the day before in America. */
const localMidnight = (date: string) => `${date}T00:00`;

const entitiesIn = ({ labels }: Dashboard) => labels.reduce((sum, row) => sum + row.entities, 0);

function Headline({ figures }: { figures: Dashboard }) {
  const { total, states, pace, pace_days: days, finish, remaining, labels, layers } = figures;
  const entities = entitiesIn(figures);
  const [accepted, left] = [format.number(states.accepted), format.number(remaining)];
  return (
    <Figures>
      <Figure
        title={t("Progress", "进度")}
        value={format.percent(Math.floor((states.accepted * 1000) / total) / 1000)}
      >
        {t(
          `${accepted} of ${format.number(total)} sentences are accepted.`,
          `共 ${format.number(total)} 句，已采纳 ${accepted} 句。`,
        )}
      </Figure>
      <Figure
        title={t("Pace", "速度")}
        value={format.number(pace, pace && pace < 10 ? 1 : 0)}
        note={pace && t("a day", "句/天")}
      >
        {pace === null
          ? t(
              "Known once people have labelled ten sentences in two weeks.",
              "近两周内标注满十句后显示。",
            )
          : days === 1
            ? t("Sentences that the team has labelled today.", "团队今天标注的句数。")
            : t(
                `Sentences labelled by the team, over the last ${days} days.`,
                `团队最近 ${days} 天的日均标注量。`,
              )}
      </Figure>
      <Figure
        title={t("Expected finish", "预计完成")}
        value={
          remaining === 0 ? t("Labelled", "已标完") : format.date(finish && localMidnight(finish))
        }
      >
        {remaining === 0
          ? t("Every sentence has the answers that it needs.", "每个句子都已获得所需的标注。")
          : finish
            ? t(
                `At this pace, for the ${left} answers still needed, overlap and assignments included.`,
                `按当前速度估算；含重叠标注和已分配的任务在内，还需 ${left} 句次。`,
              )
            : t(
                `Answers still needed, overlap and assignments included: ${left}.`,
                `含重叠标注和已分配的任务在内，还需 ${left} 句次。`,
              )}
      </Figure>
      {labels.length === 0 && layers?.categories ? (
        <Figure
          title={t("Categorised", "已分类")}
          value={format.number(states.accepted - layers.categories.unset)}
        >
          {t("Accepted sentences that have a category.", "已采纳且有类别的句数。")}
        </Figure>
      ) : (
        <Figure title={t("Entities", "实体")} value={format.number(entities)}>
          {states.accepted
            ? t(
                `${format.number(entities / states.accepted, 1)} in an accepted sentence, on average.`,
                `已采纳的句子平均每句 ${format.number(entities / states.accepted, 1)} 个。`,
              )
            : t("The spans of accepted sentences.", "已采纳句子中的标注片段数。")}
        </Figure>
      )}
    </Figures>
  );
}

function SentenceStates({ figures: { states, total, held_out } }: { figures: Dashboard }) {
  const project = useProject();
  return (
    <Card
      title={t("Sentences", "句子")}
      lead={t(
        "Only accepted sentences train models and are exported.",
        "只有已采纳的句子才用于训练和导出。",
      )}
    >
      <div className="state-bar" aria-hidden>
        {STATE_IDS.filter((id) => states[id] > 0).map((id) => (
          <span key={id} data-state={id} style={{ flexGrow: states[id] / total }} />
        ))}
      </div>
      <ul className="state-list">
        {STATE_IDS.map((id) => (
          <li key={id}>
            <Link className="plain row" href={corpusLink(project, { state: id })}>
              <i data-state={id} />
              <span className="grow">{STATES[id].name}</span>
              {format.number(states[id])}
            </Link>
          </li>
        ))}
      </ul>
      <Link className="muted small" href={corpusLink(project, { split: "test" })}>
        {t(
          `Held out to score models: ${format.number(held_out)}`,
          `其中 ${format.number(held_out)} 句留作模型评测`,
        )}
      </Link>
    </Card>
  );
}

function DailyChart({ figures: { days } }: { figures: Dashboard }) {
  const title = t("Labelled each day", "每日标注量");
  const short = (date: string) =>
    new Date(localMidnight(date)).toLocaleDateString(locale, { month: "short", day: "numeric" });
  return (
    <Card
      title={title}
      lead={t(
        "Each person's first answer to a sentence. Imports do not count.",
        "每人对每句的首次标注，不含导入的标注。",
      )}
    >
      {days.some((day) => day.answers > 0) ? (
        <Chart
          kind="bar"
          title={title}
          height={190}
          categories={days.map((day) => short(day.date))}
          series={[{ name: title, data: days.map((day) => day.answers) }]}
        />
      ) : (
        <p className="muted">
          {t("Nothing has been labelled in the last four weeks.", "最近四周没有标注。")}
        </p>
      )}
    </Card>
  );
}

export default function DashboardPage() {
  return (
    <Page title={t("Dashboard", "总览")}>
      <Loaded query={useDashboard()}>
        {(figures) =>
          figures.total === 0 ? (
            <NoText />
          ) : (
            <>
              <NextSteps figures={figures} />
              <Headline figures={figures} />
              <div className="columns level">
                <SentenceStates figures={figures} />
                <DailyChart figures={figures} />
              </div>
              {figures.states.accepted > 0 && figures.labels.length > 0 && (
                <ByLabel figures={figures} />
              )}
              {figures.states.accepted > 0 && figures.layers && (
                <LayerFigures layers={figures.layers} entities={entitiesIn(figures)} />
              )}
              {figures.sources.some((row) => row.source) && <BySource figures={figures} />}
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
