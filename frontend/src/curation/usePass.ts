import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { inProject, useProject } from "../app/project";

/** What the accepted sentences lack, and how far the pass that completes them has come. */
export function usePass() {
  const project = useProject();
  return useQuery({
    queryKey: ["project", project.id, "pass"],
    queryFn: () => ok(api.GET("/api/projects/{project_id}/pass", inProject(project))),
    refetchInterval: ({ state }) => (state.data?.people.length ? 30_000 : false),
  });
}
