import { useMutation } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { refreshProject, useProject } from "../app/project";
import { t } from "../ui";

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

export const WHAT_UNDO_DOES = t(
  "Undo takes back that decision alone, whatever came after it: its example leaves the guidelines, and the flags and send-backs that it ended return.",
  "撤销只收回这一个裁定，不影响此后的操作：其示例从标注指南中移除，因它而结束的标记和退回会恢复。",
);
