import { useQuery } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { useProject } from "../app/project";

export type Dashboard = Schemas["Dashboard"];

export function useDashboard() {
  const { id } = useProject();
  const query = { utc_offset: -new Date().getTimezoneOffset() };
  return useQuery({
    queryKey: ["project", id, "dashboard"],
    queryFn: () =>
      ok(
        api.GET("/api/projects/{project_id}/dashboard", {
          params: { path: { project_id: id }, query },
        }),
      ),
    refetchInterval: 30_000,
  });
}
