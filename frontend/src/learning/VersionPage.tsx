import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useParams } from "wouter";
import { api, ok, type Schemas } from "../api/client";
import { useProject } from "../app/project";
import { Card, Figure, Figures, format, LinkButton, Loaded, Notice, Page, Table, t } from "../ui";
import { Mistakes } from "./Mistakes";
import { ModelLabel } from "./ModelLabel";
import {
  atVersion,
  formatF1Interval,
  learningKey,
  type Score,
  tierNames,
  type Version,
  versionName,
} from "./queries";
import { ServeButton, VersionState } from "./VersionActions";

function Scores(props: {
  title: string;
  scores: Record<string, Score>;
  name: (name: string) => ReactNode;
}) {
  return (
    <Table
      rows={Object.entries(props.scores)}
      columns={[
        { title: props.title, cell: ([name]) => props.name(name) },
        {
          title: t("Spans", "实体数"),
          numeric: true,
          cell: ([, s]) => format.number(s.correct + s.missed),
        },
        {
          title: t("Precision", "精确率"),
          numeric: true,
          cell: ([, s]) => format.score(s.precision),
        },
        { title: t("Recall", "召回率"), numeric: true, cell: ([, s]) => format.score(s.recall) },
        { title: "F1", numeric: true, cell: ([, s]) => <strong>{format.score(s.f1)}</strong> },
        {
          title: t("95% interval", "95% 区间"),
          numeric: true,
          cell: ([, s]) => formatF1Interval(s),
        },
      ]}
    />
  );
}

function Confusion({ labels, counts }: Schemas["ModelConfusion"]) {
  const heading = (at: number) => {
    const name = labels[at];
    return name === undefined ? t("None", "无") : <ModelLabel name={name} />;
  };
  const count = (row: number, column: number) => {
    const value = counts[row]?.[column];
    if (!value) return <span className="muted">·</span>;
    return row === column ? <strong>{format.number(value)}</strong> : format.number(value);
  };
  return (
    <Card
      title={t("Confusion matrix", "混淆矩阵")}
      lead={t(
        "Each row is the accepted label, and each column what the model gave the same characters.",
        "行是已确认的标签，列是模型对同一片段给出的标签。",
      )}
    >
      <Table
        rows={counts.map((_, at) => at)}
        columns={[
          { title: "", cell: heading },
          ...counts.map((_, column) => ({
            title: heading(column),
            numeric: true,
            cell: (row: number) => count(row, column),
          })),
        ]}
      />
    </Card>
  );
}

function Download({ version }: { version: Version }) {
  const project = useProject();
  return (
    <Card
      title={t("Use it elsewhere", "在别处使用")}
      lead={t(
        "A model holds words from the corpus, so share it only as you would share the corpus.",
        "模型中含有语料里的词语，请像对待语料一样谨慎分享。",
      )}
      actions={
        <LinkButton href={`/api/projects/${project.id}/models/${version.number}/download`}>
          {t("Download", "下载")} ({format.bytes(version.size)})
        </LinkButton>
      }
    >
      <p>
        {t("Unzip it into a folder, and run ", "解压到一个文件夹后运行 ")}
        <code>{`nermodels predict ${version.model}-v${version.number} text.txt`}</code>
      </p>
    </Card>
  );
}

function Report({ version, ...report }: Schemas["ModelReport"]) {
  const project = useProject();
  const { score } = version;
  const facts = [
    tierNames[version.tier],
    version.encoder,
    format.dateTime(version.created_at),
    t(
      `${format.number(version.sentences)} sentences in ${format.duration(version.seconds)}`,
      `${format.number(version.sentences)} 句，用时 ${format.duration(version.seconds)}`,
    ),
  ];
  return (
    <Page
      title={versionName(version)}
      lead={facts.filter(Boolean).join(" · ")}
      actions={
        <>
          <VersionState version={version} />
          <ServeButton version={version} />
          <LinkButton href={`/projects/${project.id}/models?tab=versions`}>
            {t("All versions", "全部版本")}
          </LinkButton>
        </>
      }
    >
      <Notice>
        {t("When it was trained: ", "训练完成时：")}
        {version.explanation}
      </Notice>
      <Figures>
        <Figure title="F1" value={format.score(score.f1)} note={formatF1Interval(score)}>
          {t(
            `Precision and recall in one figure, on ${format.number(version.held_out)} held-out sentences.`,
            `精确率与召回率的综合，在 ${format.number(version.held_out)} 句留出句上测得。`,
          )}
        </Figure>
        <Figure title={t("Precision", "精确率")} value={format.score(score.precision)}>
          {t(
            "Of 100 spans that it finds, this many are exactly right.",
            "模型找出的每 100 个实体中，完全正确的个数。",
          )}
        </Figure>
        <Figure title={t("Recall", "召回率")} value={format.score(score.recall)}>
          {t(
            "Of 100 true spans, it finds this many exactly.",
            "每 100 个真实实体中，被准确找出的个数。",
          )}
        </Figure>
        <Figure
          title={t("F1 by character", "按字计的 F1")}
          value={format.score(report.classification.f1)}
          note={format.score(report.identification.f1)}
        >
          {t(
            "Over all characters, then over only those in true spans.",
            "前者统计全部字符，后者只统计实体内的字符。",
          )}
        </Figure>
      </Figures>
      {report.confusion.labels.length > 0 && (
        <>
          <Card title={t("Scores", "分项得分")}>
            <Scores
              title={t("Label", "标签")}
              scores={report.by_label}
              name={(name) => <ModelLabel name={name} />}
            />
            {Object.keys(report.by_source).length > 1 && (
              <Scores title={t("Source", "来源")} scores={report.by_source} name={String} />
            )}
          </Card>
          <Confusion {...report.confusion} />
          <Mistakes groups={report.mistakes} />
        </>
      )}
      {version.has_weights && <Download version={version} />}
    </Page>
  );
}

export default function VersionPage() {
  const project = useProject();
  const number = Number(useParams().number);
  const report = useQuery({
    queryKey: learningKey(project, "version", number),
    queryFn: () =>
      ok(api.GET("/api/projects/{project_id}/models/{number}", atVersion(project, number))),
  });
  return <Loaded query={report}>{(data) => <Report {...data} />}</Loaded>;
}
