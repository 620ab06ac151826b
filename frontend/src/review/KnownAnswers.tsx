import { useMutation } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { inProject, refreshProject, useProject } from "../app/project";
import { Button, Card, Form, format, LinkButton, Notice, TextField, t } from "../ui";
import { CaseList } from "./CaseList";
import { atSentence, withQuery } from "./queries";

const PATH = "/api/projects/{project_id}/review/known-answers";

export function KnownAnswers() {
  const project = useProject();
  const onSuccess = () => refreshProject(project);
  const pick = useMutation({
    mutationFn: (count: number) => ok(api.POST(PATH, { ...inProject(project), body: { count } })),
    onSuccess,
  });
  const remove = useMutation({
    mutationFn: (id: number) => ok(api.DELETE(`${PATH}/{sentence_id}`, atSentence(project, id))),
    onSuccess,
  });
  const share = format.percent(project.check_share, 0);
  return (
    <Card
      title={t("Known answers", "已知答案")}
      lead={t(
        `These make up ${share} of each person's queue, unannounced and without suggestions or term history. Choose them at random among the reviewed, agreed and imported sentences that people can still be dealt, or one by one when reviewing a sentence. You will not be dealt those that you see here.`,
        `这些句子占每人队列的 ${share}，不加提示，也不显示建议和词语历史。可从已审核、多人一致或导入，且仍有人未见过的句子中随机选取，也可在审核单个句子时逐句指定。您在此看到的句子不会再分给您。`,
      )}
      actions={
        <LinkButton href={`/projects/${project.id}/agreement?tab=people`}>
          {t("See accuracy", "查看准确率")}
        </LinkButton>
      }
    >
      <Form
        error={pick.error ?? remove.error}
        onSubmit={(value) => pick.mutate(Number(value("count")))}
      >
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
          <Button type="submit" kind="primary" busy={pick.isPending}>
            {t("Add at random", "随机添加")}
          </Button>
        </div>
      </Form>
      {pick.isSuccess && pick.data.count < pick.variables && (
        <Notice>
          {t(
            `Added ${pick.data.count} of ${pick.variables}. No other sentence is sure enough and still new to someone.`,
            `${pick.variables} 句中已添加 ${pick.data.count} 句。没有其他既足够可靠、又仍有人未见过的句子。`,
          )}
        </Notice>
      )}
      <CaseList
        brief
        name="known answers"
        fetch={(page) => ok(api.GET(PATH, withQuery(project, page)))}
        actions={({ id }) => (
          <Button small busy={remove.isPending} onClick={() => remove.mutate(id)}>
            {t("Remove", "移除")}
          </Button>
        )}
      />
    </Card>
  );
}
