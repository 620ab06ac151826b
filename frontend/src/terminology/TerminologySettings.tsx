import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { inProject, useProject } from "../app/project";
import { Card, Loaded, t } from "../ui";

export function TerminologySettings() {
  const project = useProject();
  const status = useQuery({
    queryKey: ["project", project.id, "terminology"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/terminology", inProject(project))),
  });
  return (
    <Card title={t("Terminology", "术语集")}>
      <Loaded query={status}>{({ terminology }) => terminology?.name}</Loaded>
    </Card>
  );
}
