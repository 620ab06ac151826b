import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok, queryClient, type Schemas } from "../api/client";
import { inProject, useProject } from "../app/project";
import {
  Badge,
  Button,
  Card,
  ConfirmButton,
  Form,
  format,
  JobProgress,
  Loaded,
  Notice,
  TextField,
  t,
} from "../ui";
import { CopiesRemainWarning } from "./Purge";

const SHOWN_AT_FIRST = 5;

function Hit({ title, excerpt, sentence }: Schemas["Hit"]) {
  const project = useProject();
  return (
    <li className="row">
      {excerpt && (
        <span className="grow">
          {excerpt.before}
          <mark>{excerpt.match}</mark>
          {excerpt.after}
        </span>
      )}
      {title && <span className={excerpt ? "muted small" : "grow"}>{title}</span>}
      {sentence !== null && (
        <a
          className="small"
          href={`/projects/${project.id}/sentences/${sentence}`}
          target="_blank"
          rel="noreferrer"
        >
          {t("Open", "查看")}
        </a>
      )}
    </li>
  );
}

function FoundPlace({ title, effect, count, hits }: Schemas["FoundPlace"]) {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? hits : hits.slice(0, SHOWN_AT_FIRST);
  const more = format.number(count - shown.length);
  return (
    <section className="found-place stack tight" aria-label={title}>
      <div className="row">
        <h3>{title}</h3>
        <Badge>{format.number(count)}</Badge>
        <span className="muted small">{effect}</span>
      </div>
      <ul>
        {shown.map((hit, at) => (
          <Hit key={at} {...hit} />
        ))}
      </ul>
      {count > shown.length && (
        <div className="row muted small">
          {t(`And ${more} more.`, `另有 ${more} 处。`)}
          {hits.length > shown.length && (
            <Button small onClick={() => setShowsAll(true)}>
              {t("Show more", "显示更多")}
            </Button>
          )}
        </div>
      )}
    </section>
  );
}

interface FindingsProps {
  search: number;
  text: string;
  onPurge: (job: Schemas["Job"]) => void;
}

function Findings({ search, text, onPurge }: FindingsProps) {
  const project = useProject();
  const at = { params: { path: { project_id: project.id, job_id: search } } };
  const findings = useQuery({
    queryKey: ["findings", search],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/string-searches/{job_id}", at)),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  const purge = () =>
    ok(api.POST("/api/projects/{project_id}/string-searches/{job_id}/purge", at)).then(onPurge);
  return (
    <Loaded query={findings}>
      {({ places }) =>
        places.length === 0 ? (
          <Notice tone="good">
            {t(`“${text}” is nowhere in this project.`, `本项目中没有“${text}”。`)}
          </Notice>
        ) : (
          <Card
            title={t(`Where “${text}” is`, `“${text}”所在之处`)}
            lead={t(
              "A purge does what is said here, and nothing else.",
              "清除只会执行下列操作，不影响其他内容。",
            )}
            actions={
              <ConfirmButton
                kind="danger"
                question={t(`Purge “${text}” from the project?`, `从项目中彻底清除“${text}”？`)}
                action={purge}
                detail={
                  <div className="stack">
                    <ul>
                      {places.map(({ name, title, count, effect }) => (
                        <li key={name}>
                          <strong>{title}</strong>
                          {t(` (${format.number(count)}): `, `（${format.number(count)}）：`)}
                          {effect}
                        </li>
                      ))}
                    </ul>
                    <CopiesRemainWarning />
                  </div>
                }
              >
                {t("Purge for good", "彻底清除")}
              </ConfirmButton>
            }
          >
            {places.map((place) => (
              <FoundPlace key={place.name} {...place} />
            ))}
          </Card>
        )
      }
    </Loaded>
  );
}

/** What is searched for is likely to be a patient's name, so it stays out of the URL. */
export function FindAndPurge() {
  const project = useProject();
  const [text, setText] = useState("");
  const [job, setJob] = useState<Schemas["Job"]>();
  const search = useMutation({
    mutationFn: (text: string) =>
      ok(
        api.POST("/api/projects/{project_id}/string-searches", {
          ...inProject(project),
          body: { text },
        }),
      ),
    onMutate: () => setJob(undefined),
    onSuccess: setJob,
    gcTime: 0,
  });
  const isPurge = job?.kind === "purge";
  const follow = (latest: Schemas["Job"]) => {
    setJob(latest);
    if (!isPurge || latest.state !== "done") return;
    // This tab's query cache may hold the purged text too.
    queryClient.removeQueries({ queryKey: ["project", project.id], type: "inactive" });
    void queryClient.invalidateQueries({ queryKey: ["project", project.id] });
  };
  return (
    <>
      <Card
        title={t("Find a string everywhere", "在整个项目中查找")}
        lead={t(
          "For a patient's name or number. It looks in all that the project stores, including metadata, comments, undone imports, previews, uploaded files, releases and models.",
          "用于查找患者的姓名或号码。查找范围是项目保存的全部内容，包括元数据、评论、已撤销的导入、预览、上传的文件、发布版本和模型。",
        )}
      >
        <Form error={search.error} onSubmit={() => search.mutate(text.trim())}>
          <div className="row bottom">
            <TextField
              label={t("Name, number or other words", "姓名、号码或其他文字")}
              value={text}
              maxLength={200}
              required
              autoComplete="off"
              spellCheck={false}
              onChange={(event) => setText(event.target.value)}
            />
            <Button type="submit" kind="primary" busy={search.isPending}>
              {t("Find", "查找")}
            </Button>
          </div>
        </Form>
        {job && job.state !== "done" && (
          <JobProgress key={job.id} project={project} id={job.id} onState={follow} />
        )}
      </Card>
      {job?.state === "done" &&
        (isPurge ? (
          <Notice tone="good">
            {t(
              "Purged. The project no longer holds the string.",
              "已彻底清除，项目中不再含有该字符串。",
            )}
          </Notice>
        ) : (
          <Findings search={job.id} text={search.variables ?? ""} onPurge={setJob} />
        ))}
    </>
  );
}
