import { useState } from "react";
import { type Label, useProject } from "../app/project";
import { Button, Card, Empty, LinkButton, t } from "../ui";
import { LabelEditor } from "./LabelEditor";
import { LabelRows } from "./LabelRows";

export function Labels() {
  const { id, labels } = useProject();
  const [editing, setEditing] = useState<{ label?: Label }>();
  const add = (
    <Button kind="primary" onClick={() => setEditing({})}>
      {t("Add label", "添加标签")}
    </Button>
  );
  return (
    <>
      {labels.length === 0 ? (
        <Empty title={t("No labels yet", "还没有标签")} action={add}>
          {t(
            "Add the kinds of thing to mark, or import a labelled file, which brings its own.",
            "请添加要标注的类别，或导入已标注文件以带入其标签。",
          )}
        </Empty>
      ) : (
        <Card
          title={t("Labels", "标签")}
          lead={t(
            "Annotators see each definition and its examples beside the text.",
            "标注员可在文本旁看到各标签的定义和示例。",
          )}
          actions={
            <>
              <LinkButton href={`/projects/${id}/maintenance`}>
                {t("Merge or delete…", "合并或删除…")}
              </LinkButton>
              {add}
            </>
          }
        >
          <LabelRows
            title={t("Label", "标签")}
            labels={labels}
            onEdit={(label) => setEditing({ label })}
          />
        </Card>
      )}
      {editing && <LabelEditor subject="span" {...editing} onClose={() => setEditing(undefined)} />}
    </>
  );
}
