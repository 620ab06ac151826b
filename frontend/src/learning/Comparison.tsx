import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { inProject, useProject } from "../app/project";
import { Dialog, format, JobProgress, Loaded, Notice, Table, t } from "../ui";
import { ModelLabel } from "./ModelLabel";
import type { Score } from "./queries";

interface Side {
  number: number;
  overall: Score;
  by_label: Record<string, Score>;
}

interface Result {
  held_out: number;
  sides: [Side, Side];
  gain_interval: [number, number];
}

const signed = (share: number) => `${share > 0 ? "+" : ""}${format.score(share)}`;

function Outcome({ held_out, sides, gain_interval: [low, high] }: Result) {
  const [first, second] = sides;
  const better = low > 0 ? second : high < 0 ? first : null;
  const names = [...new Set(sides.flatMap((side) => Object.keys(side.by_label)))];
  const f1 = (side: Side, name: string | null) => (name ? side.by_label[name] : side.overall)?.f1;
  const range = `${signed(low)} ~ ${signed(high)}`;
  return (
    <>
      <Notice tone={better ? "good" : undefined}>
        {better
          ? t(`Version ${better.number} is better. `, `版本 ${better.number} 更好。`)
          : t("The difference could be chance. ", "两者的差别可能只是偶然。")}
        {t(
          `On the same ${format.number(held_out)} held-out sentences, the change in F1 has a 95% interval of ${range}.`,
          `在同样的 ${format.number(held_out)} 句留出句上，F1 变化的 95% 区间为 ${range}。`,
        )}
      </Notice>
      <Table
        rows={[null, ...names]}
        columns={[
          {
            title: t("Label", "标签"),
            cell: (name) =>
              name ? <ModelLabel name={name} /> : <strong>{t("All", "全部")}</strong>,
          },
          ...sides.map((side) => ({
            title: `v${side.number} F1`,
            numeric: true,
            cell: (name: string | null) => format.score(f1(side, name)),
          })),
          {
            title: t("Change", "变化"),
            numeric: true,
            cell: (name) => signed((f1(second, name) ?? 0) - (f1(first, name) ?? 0)),
          },
        ]}
      />
    </>
  );
}

export function Comparison({
  onClose,
  ...body
}: {
  first: number;
  second: number;
  onClose: () => void;
}) {
  const project = useProject();
  const [result, setResult] = useState<Result>();
  const job = useQuery({
    queryKey: ["comparison", project.id, body],
    queryFn: () =>
      ok(api.POST("/api/projects/{project_id}/models/comparison", { ...inProject(project), body })),
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  return (
    <Dialog
      title={t(
        `Versions ${body.first} and ${body.second}`,
        `比较版本 ${body.first} 与 ${body.second}`,
      )}
      onClose={onClose}
    >
      {result ? (
        <Outcome {...result} />
      ) : (
        <Loaded query={job}>
          {({ id }) => (
            <JobProgress
              project={project}
              id={id}
              onState={(now) => setResult(now.result as Result)}
            />
          )}
        </Loaded>
      )}
    </Dialog>
  );
}
