import { refreshProject, useProject } from "../app/project";
import { Card, JobProgress } from "../ui";

/** Follows the job that a page's figures wait for, and fetches them again when it is done. */
export function RefreshAfterJob({ job, title }: { job: number | null; title: string }) {
  const project = useProject();
  if (job === null) return null;
  return (
    <Card title={title}>
      <JobProgress
        key={job}
        project={project}
        id={job}
        onState={({ state }) => state === "done" && refreshProject(project)}
      />
    </Card>
  );
}
