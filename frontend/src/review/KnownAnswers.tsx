import { useMutation } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { inProject, refreshProject, useProject } from "../app/project";
import { Button, Card, Form, format, LinkButton, TextField, t } from "../ui";
import { CaseList } from "./CaseList";
import { asking, atSentence } from "./data";

const PATH = "/api/projects/{project_id}/review/known-answers";

export function KnownAnswers() {
  const project = useProject();
  const act = useMutation({
    mutationFn: (request: () => Promise<unknown>) => request(),
    onSuccess: () => refreshProject(project),
  });
  const pick = (count: number) => ok(api.POST(PATH, { ...inProject(project), body: { count } }));
  const remove = (id: number) => ok(api.DELETE(`${PATH}/{sentence_id}`, atSentence(project, id)));
  const share = format.percent(project.check_share, 0);
  return (
    <Card
      title={t("Known answers", "已知答案")}
      lead={t(
        `These make up ${share} of each person's queue, unannounced and without suggestions or term history. Choose them at random among reviewed, agreed and imported sentences, or one by one when reviewing a sentence.`,
        `这些句子占每人队列的 ${share}，不加提示，也不显示建议和词语历史。可从已审核、多人一致或导入的句子中随机选取，也可在审核单个句子时逐句指定。`,
      )}
      actions={
        <LinkButton href={`/projects/${project.id}/agreement?tab=people`}>
          {t("See accuracy", "查看准确率")}
        </LinkButton>
      }
    >
      <Form error={act.error} onSubmit={(value) => act.mutate(() => pick(Number(value("count"))))}>
        <div className="row bottom">
          <TextField
            name="count"
            label={t("Sentences", "句数")}
            type="number"
            min={1}
            max={1000}
            defaultValue={20}
            required
          />
          <Button type="submit" kind="primary" busy={act.isPending}>
            {t("Add at random", "随机添加")}
          </Button>
        </div>
      </Form>
      <CaseList
        brief
        name="known answers"
        fetch={(page) => ok(api.GET(PATH, asking(project, page)))}
        actions={({ id }) => (
          <Button small onClick={() => act.mutate(() => remove(id))}>
            {t("Remove", "移除")}
          </Button>
        )}
      />
    </Card>
  );
}
