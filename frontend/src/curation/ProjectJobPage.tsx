import { useQuery } from "@tanstack/react-query";
import { Redirect, useParams } from "wouter";
import { api, ok, type Schemas } from "../api/client";
import { Card, ErrorNote, isUnfinished, JobState, LinkButton, Loaded, Page, t } from "../ui";

function Outcome({ job }: { job: Schemas["Job"] }) {
  if (job.state === "done") {
    if (job.kind === "delete-project") return <p>{t("The project is deleted.", "项目已删除。")}</p>;
    return <Redirect to={`/projects/${(job.result as { project: number }).project}`} replace />;
  }
  if (isUnfinished(job)) {
    return (
      <>
        <progress value={job.progress ?? 0} aria-label={t("Progress", "进度")} />
        <p className="muted small">
          {job.note || t("You may leave this page. It goes on.", "可以离开此页面，任务会继续。")}
        </p>
      </>
    );
  }
  return (
    <>
      <ErrorNote error={new Error(job.error)} />
      <p>
        {job.kind === "delete-project"
          ? t(
              "The project stays hidden, and its deletion is tried again every five minutes.",
              "项目保持隐藏，系统每五分钟会重试删除。",
            )
          : t("No project was made.", "未创建任何项目。")}
      </p>
    </>
  );
}

/** Follows a job whose project cannot be entered: it is being opened from an archive, or deleted. */
export default function ProjectJobPage() {
  const job_id = Number(useParams().job);
  const query = useQuery({
    queryKey: ["project-job", job_id],
    queryFn: () => ok(api.GET("/api/project-jobs/{job_id}", { params: { path: { job_id } } })),
    refetchInterval: ({ state }) => (state.data && isUnfinished(state.data) ? 700 : false),
  });
  return (
    <Loaded query={query}>
      {(job) => (
        <Page
          title={
            job.kind === "delete-project"
              ? t("Deleting a project", "删除项目")
              : t("Opening an archive", "打开项目归档")
          }
        >
          <Card>
            <div>
              <JobState state={job.state} />
            </div>
            <Outcome job={job} />
            <div>
              <LinkButton href="/projects">{t("All projects", "全部项目")}</LinkButton>
            </div>
          </Card>
        </Page>
      )}
    </Loaded>
  );
}
