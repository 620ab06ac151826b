import { useQuery } from "@tanstack/react-query";
import { api, ok, type Schemas } from "../api/client";
import { useProject } from "../app/project";
import { format, Loaded, labelName, t } from "../ui";

/** What undoing an import will do, asked for anew each time the dialog opens. */
export function UndoPreview({ upload }: { upload: number }) {
  const project = useProject();
  const preview = useQuery({
    queryKey: ["import-undo", upload],
    queryFn: () =>
      ok(
        api.GET("/api/projects/{project_id}/imports/{upload_id}/undo", {
          params: { path: { project_id: project.id, upload_id: upload } },
        }),
      ),
    gcTime: 0,
  });
  const n = format.number;
  function shown({
    labels,
    layer_labels = [],
  }: Pick<Schemas["UndoPreview"], "labels" | "layer_labels">) {
    const names = [
      ...project.labels.filter(({ name }) => labels.includes(name)),
      ...project.layer_labels.filter(({ id }) => layer_labels.includes(id)),
    ].map(labelName);
    return names.join(t(", ", "、"));
  }
  return (
    <Loaded query={preview}>
      {({ removed, in_other_imports, worked_on, ...going }) => (
        <>
          <p>
            {t(
              "The annotations, suggestions and keys that it brought are taken back.",
              "此次导入带来的标注、建议和快捷键都会撤回。",
            )}
          </p>
          <ul>
            <li>
              {t(
                `Documents that leave the project: ${n(removed)}.`,
                `${n(removed)} 篇文档将移出项目。`,
              )}
            </li>
            {in_other_imports > 0 && (
              <li>
                {t(
                  `Documents that stay because another import has them: ${n(in_other_imports)}.`,
                  `${n(in_other_imports)} 篇文档也属于其他导入，因此保留。`,
                )}
              </li>
            )}
            {worked_on > 0 && (
              <li>
                {t(
                  `Documents that stay because people have worked on them: ${n(worked_on)}.`,
                  `${n(worked_on)} 篇文档已有人处理过，因此保留。`,
                )}
              </li>
            )}
            {shown(going) && (
              <li>
                {t(
                  `Labels that go, since nothing else uses them: ${shown(going)}.`,
                  `这些标签别处没有用到，将一并移除：${shown(going)}。`,
                )}
              </li>
            )}
          </ul>
          {in_other_imports + worked_on > 0 && (
            <p>
              {t(
                "A sentence that stays, and has no other annotation, goes back to be labelled.",
                "保留下来的句子如果没有其他标注，将重新等待标注。",
              )}
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}
