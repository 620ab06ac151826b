import { useMutation } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { refreshProject, useProject } from "../app/project";

export function useUndoDecision(onUndone?: () => void) {
  const project = useProject();
  return useMutation({
    mutationFn: (decision_id: number) =>
      ok(
        api.DELETE("/api/projects/{project_id}/review/decisions/{decision_id}", {
          params: { path: { project_id: project.id, decision_id } },
        }),
      ),
    onSuccess() {
      onUndone?.();
      return refreshProject(project);
    },
  });
}
