import { useQuery } from "@tanstack/react-query";
import { Fragment } from "react";
import { Link, useParams } from "wouter";
import { api, ok, type Schemas } from "../api/client";
import { allLabels, can, useProject } from "../app/project";
import { useCodeNames } from "../terminology/useCodeNames";
import { Badge, Card, Highlighted, LinkButton, Loaded, Page, t } from "../ui";
import { History } from "./History";
import { PurgeButton } from "./Purge";
import { StateBadge } from "./sentenceStates";
import { corpusLink } from "./urlFilters";
import "./curation.css";

function DocumentCard({ sentence }: { sentence: Schemas["SentenceHistory"] }) {
  const project = useProject();
  const { document, source, surroundings } = sentence;
  const facts = [
    [t("Name", "名称"), document.name],
    [t("Source", "来源"), source],
    ...Object.entries(document.meta),
  ].filter(([, value]) => value !== "");
  return (
    <Card
      title={t(`Document #${document.id}`, `文档 #${document.id}`)}
      actions={can(project, "manager") && <PurgeButton document={document} />}
    >
      {surroundings.length > 1 && (
        <p className="prose surroundings" lang="zh-Hans">
          {surroundings.map(({ id, text, role }, at) => (
            <Fragment key={id}>
              {at > 0 && role !== surroundings[at - 1]?.role && <br />}
              <Link
                className="plain"
                aria-current={id === sentence.id}
                href={`/projects/${project.id}/sentences/${id}`}
              >
                {text}
              </Link>
            </Fragment>
          ))}
        </p>
      )}
      {document.sentences > 1 && (
        <Link href={corpusLink(project, { document: document.id })}>
          {t(`List its ${document.sentences} sentences`, `列出全部 ${document.sentences} 句`)}
        </Link>
      )}
      {facts.length > 0 && (
        <dl className="document-facts small">
          {facts.map(([name, value], at) => (
            <Fragment key={at}>
              <dt className="muted">{String(name)}</dt>
              <dd className="prose">{typeof value === "string" ? value : JSON.stringify(value)}</dd>
            </Fragment>
          ))}
        </dl>
      )}
    </Card>
  );
}

function CodeNames({ codes }: { codes: string[] }) {
  const names = useCodeNames(codes);
  const named = [...new Set(codes)].filter((code) => names.get(code));
  if (named.length === 0) return null;
  return (
    <p className="muted small">{named.map((code) => `${code} ${names.get(code)}`).join(" · ")}</p>
  );
}

export default function SentencePage() {
  const project = useProject();
  const id = Number(useParams().sentence);
  const historyQuery = useQuery({
    queryKey: ["project", project.id, "history", id],
    queryFn: () =>
      ok(
        api.GET("/api/projects/{project_id}/sentences/{sentence_id}", {
          params: { path: { project_id: project.id, sentence_id: id } },
        }),
      ),
  });
  return (
    <Page
      title={t(`Sentence #${id}`, `句子 #${id}`)}
      actions={
        historyQuery.data && (
          <LinkButton href={`/projects/${project.id}/review?sentence=${id}`}>
            {t("Decide its spans", "裁定此句")}
          </LinkButton>
        )
      }
    >
      <Loaded query={historyQuery}>
        {(sentence) => (
          <>
            <Card>
              <div className="row">
                <StateBadge state={sentence.state} />
                {sentence.split === "test" && <Badge>{t("Held out", "留出集")}</Badge>}
                {sentence.is_check && <Badge>{t("Known answer", "质检题")}</Badge>}
              </div>
              <p className="sentence-large">
                <Highlighted {...sentence} labels={allLabels(project)} />
              </p>
              <CodeNames codes={sentence.spans.flatMap((span) => span.codes ?? [])} />
            </Card>
            <div className="sentence-columns">
              <Card
                title={t("History", "历史")}
                lead={t(
                  "Oldest first. Nothing here is ever overwritten.",
                  "按时间先后排列，任何记录都不会被覆盖。",
                )}
              >
                <History sentence={sentence} />
              </Card>
              <DocumentCard sentence={sentence} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
