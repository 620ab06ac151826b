import { queryOptions, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, ok, queryClient, type Schemas, windowUser } from "../api/client";
import { useProject } from "../app/project";

type InProject = { id: number };

const MOST_TERMS = 500;
/** By then the server has the save, and counts it with everyone's. */
const RECENT_MILLISECONDS = 60_000;
const recent = new Map<string, { codes: string[]; at: number }>();
const recentKey = (project: InProject, term: string) => `${windowUser.id} ${project.id} ${term}`;

/**
 * Call it for each coded span of an assisted sentence that is saved. The next sentence is shown
 * before that save reaches the server.
 */
export function rememberCodes(project: InProject, term: string, codes: readonly string[]) {
  if (codes.length) recent.set(recentKey(project, term), { codes: [...codes], at: Date.now() });
}

export function earlierCodesQuery(
  project: InProject,
  sentenceId: number | undefined,
  terms: Iterable<string>,
) {
  const wanted = [...new Set(terms)].filter(Boolean).slice(0, MOST_TERMS).sort();
  return queryOptions({
    queryKey: ["project", project.id, "earlier-codes", sentenceId, wanted],
    queryFn: async () => {
      const { assisted, uses } = await ok(
        api.POST("/api/projects/{project_id}/sentences/{sentence_id}/earlier-codes", {
          params: { path: { project_id: project.id, sentence_id: sentenceId ?? 0 } },
          body: { terms: wanted },
        }),
      );
      const unsent = wanted.flatMap((term) => {
        const own = recent.get(recentKey(project, term));
        if (!assisted || !own || Date.now() - own.at > RECENT_MILLISECONDS) return [];
        if (uses.some((use) => use.term === term)) return [];
        return { term, codes: own.codes.map((code) => ({ code, name: "" })), count: 1 };
      });
      return [...uses, ...unsent];
    },
    enabled: sentenceId !== undefined && wanted.length > 0,
  });
}

function commonest(uses: Schemas["CodeUse"][] = []) {
  return new Map([...uses].reverse().map(({ term, codes }) => [term, codes.map((c) => c.code)]));
}

/**
 * The codes that each of a sentence's terms was most often given elsewhere, by term. A term is
 * absent if it has had none, or while it loads. Without terms, it makes no request.
 */
export function useEarlierCodes(
  sentenceId: number | undefined,
  terms: Iterable<string>,
): ReadonlyMap<string, string[]> {
  const { data } = useQuery({
    ...earlierCodesQuery(useProject(), sentenceId, terms),
    // Another sentence may be unassisted, so only this one's answer stands in.
    placeholderData: (last, query) => (query?.queryKey[3] === sentenceId ? last : undefined),
  });
  return useMemo(() => commonest(data), [data]);
}

/** For a key that is pressed before `useEarlierCodes` has its answer. Empty if there are none. */
export async function fetchEarlierCodes(project: InProject, sentenceId: number, term: string) {
  const query = earlierCodesQuery(project, sentenceId, [term]);
  return commonest(await queryClient.fetchQuery(query).catch(() => [])).get(term) ?? [];
}
