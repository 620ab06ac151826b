import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { inProject, useProject } from "../app/project";
import { Badge, Card, Dialog, format, Loaded, Table, t } from "../ui";
import { CaseList } from "./CaseList";
import { Estimate } from "./figures";
import { reviewKey } from "./queries";
import { RefreshAfterJob } from "./RefreshAfterJob";

export function PersonAccuracy() {
  const project = useProject();
  const [opened, setOpened] = useState<{ author: number; of: "checks" | "suggestions" }>();
  const query = useQuery({
    queryKey: reviewKey(project, "people"),
    queryFn: () => ok(api.GET("/api/projects/{project_id}/review/people", inProject(project))),
  });
  return (
    <Loaded query={query}>
      {({ people, names, job }) => {
        const checked = people.filter((row) => row.checks > 0);
        const misled = people.filter((row) => row.wrong_shown > 0);
        const person = {
          title: t("Person", "标注者"),
          cell: (row: { author: number }) => names[row.author],
        };
        const otherLayers = {
          title: t("Other layers' F1, on correct spans", "其他标注层 F1（正确片段上）"),
          cell: ({ author, layers_f1, layers_f1_interval }: (typeof people)[number]) => (
            <Estimate
              of={{ value: layers_f1, interval: layers_f1_interval }}
              onClick={() => setOpened({ author, of: "checks" })}
            />
          ),
        };
        return (
          <>
            <RefreshAfterJob job={job} title={t("Comparing new annotations", "正在比对新的标注")} />
            <Card
              title={t("Known answers", "已知答案")}
              lead={t(
                "Sentences whose spans are settled, mixed into the queue unannounced. Only answers made before any feedback count, in all rounds.",
                "在队列中不加提示地混入已有定论的句子，以此衡量准确率。包括所有轮次，只计入得到任何反馈之前的标注。",
              )}
            >
              {checked.length === 0 ? (
                <p className="muted">
                  {t(
                    "No one has met one yet. A manager chooses them under Team.",
                    "还没有人遇到这类句子。负责人可在“分工”页选择。",
                  )}
                </p>
              ) : (
                <Table
                  rows={checked}
                  columns={[
                    person,
                    {
                      title: "F1",
                      cell: ({ author, f1, f1_interval }) => (
                        <Estimate
                          of={{ value: f1, interval: f1_interval }}
                          onClick={() => setOpened({ author, of: "checks" })}
                        />
                      ),
                    },
                    ...(checked.some((row) => row.layers_f1 !== null) ? [otherLayers] : []),
                    {
                      title: t("Sentences wholly right", "完全正确的句数"),
                      numeric: true,
                      cell: (row) => `${row.checks_right} / ${row.checks}`,
                    },
                  ]}
                />
              )}
            </Card>
            <Card
              title={t("Wrong suggestions accepted", "接受了错误的建议")}
              lead={t(
                "Of the suggestions that a reviewer or the whole team rejected, the share that each person let through.",
                "在最终被审核员或全体标注者否定的建议中，各人照单接受的比例。",
              )}
            >
              {misled.length === 0 ? (
                <p className="muted">
                  {t(
                    "No shared or reviewed sentence has had one yet.",
                    "多人标注或已审核的句子中还没有错误的建议。",
                  )}
                </p>
              ) : (
                <Table
                  rows={misled}
                  columns={[
                    person,
                    {
                      title: t("Accepted", "接受比例"),
                      cell: (row) => (
                        <>
                          <Estimate
                            of={{
                              value: row.wrong_kept / row.wrong_shown,
                              interval: row.kept_interval,
                            }}
                            show={(share) => format.percent(share, 0)}
                            onClick={() => setOpened({ author: row.author, of: "suggestions" })}
                          />{" "}
                          {row.trusts_too_much && (
                            <Badge tone="warn">{t("Unusually often", "明显高于他人")}</Badge>
                          )}
                        </>
                      ),
                    },
                    {
                      title: t("Kept of those seen", "接受数 / 看到数"),
                      numeric: true,
                      cell: (row) => `${row.wrong_kept} / ${row.wrong_shown}`,
                    },
                  ]}
                />
              )}
            </Card>
            {opened && (
              <Dialog wide title={names[opened.author] ?? ""} onClose={() => setOpened(undefined)}>
                <CaseList
                  name={opened}
                  fetch={(page) =>
                    ok(
                      api.GET("/api/projects/{project_id}/review/people/{author_id}/sentences", {
                        params: {
                          path: { project_id: project.id, author_id: opened.author },
                          query: { ...page, of: opened.of },
                        },
                      }),
                    )
                  }
                />
              </Dialog>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
