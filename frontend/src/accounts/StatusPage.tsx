import { useQuery } from "@tanstack/react-query";
import { api, ok } from "../api/client";
import { Badge, Card, Figure, Figures, format, Loaded, Notice, Page, Table, t } from "../ui";

const LOW_DISK = 2e9;

const QUEUES: Record<string, string> = {
  short: t("Imports, exports and suggestions", "导入、导出与建议"),
  training: t("Training", "训练"),
  beat: t("Scheduler", "定时调度"),
};

export default function StatusPage() {
  const status = useQuery({
    queryKey: ["status"],
    queryFn: () => ok(api.GET("/api/status")),
    refetchInterval: 5000,
  });
  return (
    <Page title={t("Status", "运行状态")}>
      <Loaded query={status}>
        {({ database, broker, disk_free, disk_total, queues, workers }) => (
          <>
            {queues.some((queue) => queue.workers === 0) && (
              <Notice tone="bad">
                {t(
                  "A queue has no worker, so its jobs wait. Labelling goes on. Start the site with `zhupi up`.",
                  "有队列没有后台进程，其任务将一直等待，但不影响标注。请用 `zhupi up` 启动站点。",
                )}
              </Notice>
            )}
            {disk_free < LOW_DISK && (
              <Notice tone="warn">
                {t("The disk is nearly full. Free some space.", "磁盘即将写满，请释放空间。")}
              </Notice>
            )}
            <Figures>
              <Figure
                title={t("Free disk", "磁盘可用空间")}
                value={format.bytes(disk_free)}
                note={`/ ${format.bytes(disk_total)}`}
              >
                {t("On the disk that holds the data folder.", "数据目录所在的磁盘。")}
              </Figure>
              <Figure title={t("Database", "数据库")} value={database}>
                {t("It holds every sentence and annotation.", "保存所有句子和标注。")}
              </Figure>
              <Figure
                title={t("Broker", "消息队列")}
                value={broker === "embedded" ? t("Embedded", "内置") : broker}
              >
                {t("It hands background jobs to the workers.", "负责把后台任务分发给后台进程。")}
              </Figure>
            </Figures>
            <Card title={t("Queues", "任务队列")}>
              <Table
                rows={queues}
                columns={[
                  { title: t("Queue", "队列"), cell: ({ name }) => QUEUES[name] ?? name },
                  {
                    title: t("Workers, and when last heard", "后台进程及最近心跳"),
                    cell: (queue) =>
                      queue.workers === 0 ? (
                        <Badge tone="bad">{t("None", "无")}</Badge>
                      ) : (
                        workers
                          .filter((worker) => worker.queue === queue.name)
                          .map(({ name, seen_at }) => (
                            <p key={name}>
                              <code>{name}</code>{" "}
                              <time className="muted small">{format.dateTime(seen_at)}</time>
                            </p>
                          ))
                      ),
                  },
                  {
                    title: t("Running", "进行中"),
                    numeric: true,
                    cell: ({ running }) => format.number(running),
                  },
                  {
                    title: t("Waiting", "排队中"),
                    numeric: true,
                    cell: ({ waiting }) => format.number(waiting),
                  },
                ]}
              />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}
