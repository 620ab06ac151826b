import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, ok, type Schemas } from "../api/client";
import { inProject, refreshProject, useProject } from "../app/project";
import { Badge, Button, Form, t } from "../ui";

export type Settings = Schemas["PatchedProjectSettingsRequest"];

interface Props {
  read: (value: (name: string) => string) => Settings;
  children: ReactNode;
}

/** A form that changes some of the project's settings. */
export function SettingsForm({ read, children }: Props) {
  const project = useProject();
  const save = useMutation({
    mutationFn: (body: Settings) =>
      ok(api.PATCH("/api/projects/{project_id}", { ...inProject(project), body })),
    onSuccess: () => refreshProject(project),
  });
  return (
    <div className="card" onInput={save.reset}>
      <Form error={save.error} onSubmit={(value) => save.mutate(read(value))}>
        {children}
        <div className="row">
          <Button type="submit" kind="primary" busy={save.isPending}>
            {t("Save", "保存")}
          </Button>
          {save.isSuccess && <Badge tone="good">{t("Saved", "已保存")}</Badge>}
        </div>
      </Form>
    </div>
  );
}
