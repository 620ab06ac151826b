import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { useProject } from "../app/project";
import { useCodeNames } from "./useCodeNames";
import { earlierCodesQuery } from "./useEarlierCodes";

const LONGEST_QUERY = 100;

export interface CodeChoice {
  code: string;
  name: string;
  synonym?: string;
  is_near?: boolean;
  /** How often the term was given this code before. */
  count?: number;
}

/** What the picker lists for `text`. While that is still the term, its earlier codes lead. */
export function useCodeChoices(text: string, term: string, sentenceId?: number) {
  const project = useProject();
  const query = { text: [...text.trim()].slice(0, LONGEST_QUERY).join(""), sentence: sentenceId };
  const found = useQuery({
    queryKey: ["project", project.id, "codes", query],
    queryFn: ({ signal }) =>
      ok(
        api.GET("/api/projects/{project_id}/codes", {
          params: { path: { project_id: project.id }, query },
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
  });
  const earlier = useQuery(earlierCodesQuery(project, sentenceId, [term]));
  const uses = text === term || !query.text ? (earlier.data ?? []) : [];
  const unnamed = uses.flatMap(({ codes }) => codes.filter(({ name }) => !name));
  const names = useCodeNames(unnamed.map(({ code }) => code));
  const choices = new Map<string, CodeChoice>();
  for (const { codes, count } of uses)
    for (const { code, name } of codes)
      choices.set(code, {
        code,
        name: name || (names.get(code) ?? ""),
        count: count + (choices.get(code)?.count ?? 0),
      });
  for (const choice of found.data ?? [])
    if (!choices.has(choice.code)) choices.set(choice.code, choice);
  return {
    choices: [...choices.values()],
    /** Whether the list answers `text`, rather than what was typed before. */
    isCurrent: !found.isPending && !found.isPlaceholderData && !earlier.isLoading,
    error: found.error,
    retry: found.refetch,
  };
}
