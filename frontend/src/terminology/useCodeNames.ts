import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, ok } from "../api/client";
import { inProject, useProject } from "../app/project";

const MOST_CODES = 5000;

/**
 * The names of codes, by code. A code is absent while it loads, or if the terminology lacks it.
 * Without codes, it makes no request.
 */
export function useCodeNames(codes: Iterable<string>): ReadonlyMap<string, string> {
  const project = useProject();
  const wanted = [...new Set(codes)].sort().slice(0, MOST_CODES);
  const { data } = useQuery({
    queryKey: ["project", project.id, "code-names", wanted],
    queryFn: () =>
      ok(
        api.POST("/api/projects/{project_id}/codes/names", {
          ...inProject(project),
          body: { codes: wanted },
        }),
      ),
    enabled: wanted.length > 0,
    placeholderData: keepPreviousData,
    staleTime: 60_000,
  });
  return useMemo(() => new Map(data?.map(({ code, name }) => [code, name])), [data]);
}
