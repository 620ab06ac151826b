import { useQuery } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { inProject, refreshProject, useProject } from "../app/project";
import { Card, ConfirmButton, format, LinkButton, Loaded, Notice, Table, t } from "../ui";
import { CodePicker } from "./CodePicker";
import { TerminologyUpload } from "./TerminologyUpload";

type Status = Schemas["TerminologyStatus"];
type Terminology = Schemas["Terminology"];

/** For a manager: the project's terminology, and its upload, download and removal. */
export function TerminologySettings() {
  const project = useProject();
  const query = useQuery({
    queryKey: ["project", project.id, "terminology"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/terminology", inProject(project))),
  });
  const terminology = query.data?.terminology;
  return (
    <Card
      title={t("Terminology", "术语集")}
      lead={t(
        "The codes that annotators choose from, such as ICD-10.",
        "供标注员选用的编码表，如 ICD-10。",
      )}
      actions={terminology && <Actions terminology={terminology} />}
    >
      <Loaded query={query}>
        {(status) => (
          <>
            {status.terminology ? (
              <InUse status={status} terminology={status.terminology} />
            ) : (
              <Notice tone="warn">
                {t(
                  "There is none yet, so annotators can give only the codes that accepted spans already have.",
                  "尚未上传术语集，标注员只能选用已采纳的标注中已有的编码。",
                )}
              </Notice>
            )}
            <TerminologyUpload status={status} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Actions({ terminology }: { terminology: Terminology }) {
  const project = useProject();
  async function remove() {
    const params = { path: { project_id: project.id, terminology_id: terminology.id } };
    try {
      await ok(api.DELETE("/api/projects/{project_id}/terminology/{terminology_id}", { params }));
    } finally {
      await refreshProject(project);
    }
  }
  return (
    <>
      <LinkButton small href={`/api/projects/${project.id}/terminology/${terminology.id}/file`}>
        {t("Download", "下载")}
      </LinkButton>
      <ConfirmButton
        small
        kind="danger"
        question={t(`Remove ${terminology.name}?`, `删除 ${terminology.name}？`)}
        detail={t(
          "No annotation changes. Annotators can then give only the codes that accepted spans already have.",
          "不会改动任何标注。此后标注员只能选用已采纳的标注中已有的编码。",
        )}
        action={remove}
      >
        {t("Remove", "删除")}
      </ConfirmButton>
    </>
  );
}

function InUse({ status, terminology }: { status: Status; terminology: Terminology }) {
  const codes = format.number(terminology.code_count);
  const synonyms = format.number(terminology.synonym_count);
  const date = format.dateTime(terminology.created_at);
  return (
    <>
      <p className="terminology-summary">
        <b>{terminology.name}</b>
        <span className="muted">
          {t(
            `Codes: ${codes} · Synonyms: ${synonyms} · Uploaded ${date}`,
            `${codes} 个编码 · ${synonyms} 个同义词 · 上传于 ${date}`,
          )}
        </span>
      </p>
      <MissingCodes status={status} />
      {status.notes.length > 0 && (
        <ul className="terminology-notes small">
          {status.notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
      <div className="terminology-sample">
        <div className="stack tight">
          <h3>{t("The first rows, as read", "读到的前几行")}</h3>
          <Table
            rows={status.first_rows}
            rowKey={(row) => row.code}
            columns={[
              { title: t("Code", "编码"), cell: (row) => row.code },
              { title: t("Name", "名称"), cell: (row) => row.name },
              terminology.synonym_count > 0 && {
                title: t("Synonyms", "同义词"),
                cell: (row) => row.synonyms.slice(0, 10).join(" | "),
              },
            ]}
          />
        </div>
        <div className="stack tight">
          <h3>{t("Try the search", "试一试搜索")}</h3>
          <CodePicker term="" onPick={() => {}} />
        </div>
      </div>
    </>
  );
}

function MissingCodes({ status: { missing_count, missing_codes } }: { status: Status }) {
  if (!missing_count) return null;
  const count = format.number(missing_count);
  const codes =
    missing_codes.join(t(", ", "、")) + (missing_count > missing_codes.length ? "…" : "");
  return (
    <Notice tone="warn">
      {t(
        `Codes of accepted spans that it lacks: ${count} (${codes}). They stay where they are, but cannot be given anew.`,
        `已采纳的标注中有 ${count} 个编码不在此术语集中（${codes}）。它们会原样保留，但不能再用于新的标注。`,
      )}
    </Notice>
  );
}
