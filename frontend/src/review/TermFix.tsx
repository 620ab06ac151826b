import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import { inProject, refreshProject, useProject } from "../app/project";
import {
  Badge,
  Button,
  CheckField,
  Dialog,
  ErrorNote,
  LabelChip,
  Loaded,
  labelName,
  Notice,
  Pager,
  SelectField,
  t,
} from "../ui";
import { findLabel, pageCount, pageQuery, reviewKey, withQuery } from "./queries";
import "./review.css";

type Use = Schemas["UseInContext"];
const UNLABELLED = t("Unlabelled", "未标注");
const RETIRED = t("A label since merged or deleted", "已合并或删除的标签");
const isSameUse = (a: Use, b: Use) => a.sentence === b.sentence && a.start === b.start;

export function TermLabel({ label }: { label: number | null }) {
  const project = useProject();
  if (label === null) return <span className="muted">{UNLABELLED}</span>;
  const found = findLabel(project, label);
  return found ? <LabelChip label={found} /> : <span className="muted">{RETIRED}</span>;
}

interface Props {
  term: string;
  usual: number | null;
  onClose: () => void;
}

export function TermFix({ term, usual, onClose }: Props) {
  const project = useProject();
  const [label, setLabel] = useState(usual);
  const [page, setPage] = useState(1);
  const [spare, setSpare] = useState<Use[]>([]);
  const [heldOut, setHeldOut] = useState(false);
  const usesQuery = { term, unlike: label ?? 0, ...pageQuery(page) };
  const query = useQuery({
    queryKey: reviewKey(project, "uses", usesQuery),
    queryFn: () =>
      ok(api.GET("/api/projects/{project_id}/review/terms/uses", withQuery(project, usesQuery))),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const fix = useMutation({
    mutationFn: ({ revision }: { revision: number; promised: number }) =>
      ok(
        api.POST("/api/projects/{project_id}/review/fixes", {
          ...inProject(project),
          body: {
            term,
            label,
            revision,
            held_out: heldOut,
            spare: spare.map(({ sentence, start }) => ({ sentence, start })),
          },
        }),
      ),
    onSuccess({ uses }, { promised }) {
      if (uses >= promised) onClose();
    },
    // The button stays busy until the list is fresh.
    onSettled() {
      setPage(1);
      return refreshProject(project);
    },
  });
  const isRetired = label !== null && !findLabel(project, label);
  const reachable = (use: Use) => heldOut || !use.held_out;
  return (
    <Dialog wide title={term} onClose={onClose}>
      <SelectField
        label={t("It should be", "应标为")}
        value={label ?? ""}
        onChange={({ target }) => {
          setLabel(Number(target.value) || null);
          setPage(1);
          setSpare([]);
          fix.reset();
        }}
      >
        {isRetired && <option value={label}>{RETIRED}</option>}
        {project.labels.map((each) => (
          <option key={each.id} value={each.id}>
            {labelName(each)}
          </option>
        ))}
        <option value="">{UNLABELLED}</option>
      </SelectField>
      {fix.isSuccess && (
        <Notice tone="warn">
          {t(
            `Changed ${fix.data.uses} of ${fix.variables.promised} places. The others are in sentences that someone worked on meanwhile, and were left alone. Those that still differ are below.`,
            `${fix.variables.promised} 处中已修改 ${fix.data.uses} 处。其余所在的句子在此期间有人处理过，因此未作改动。仍不一致的列在下方。`,
          )}
        </Notice>
      )}
      <Loaded query={query}>
        {({ uses, count, held_out, revision }) => {
          // A use that was unticked may be gone from the refetched list, and must not be counted.
          const listed = (use: Use) =>
            count > uses.length || uses.some((other) => isSameUse(use, other));
          const spared = spare.filter((use) => reachable(use) && listed(use));
          const changing = count - (heldOut ? 0 : held_out) - spared.length;
          return (
            <>
              <p className="muted small">
                {t(
                  "It is otherwise in these places. Untick any that are right.",
                  "以下各处的标法与此不同。请取消勾选其中正确的。",
                )}
              </p>
              <div>
                {uses.map((use) => (
                  <label key={`${use.sentence} ${use.start}`} className="use">
                    <input
                      type="checkbox"
                      disabled={!reachable(use)}
                      checked={reachable(use) && !spare.some((other) => isSameUse(use, other))}
                      onChange={({ target }) =>
                        setSpare(
                          target.checked
                            ? spare.filter((other) => !isSameUse(use, other))
                            : [...spare, use],
                        )
                      }
                    />
                    <span className="use-before">
                      <span>{use.before}</span>
                    </span>
                    <b>{term}</b>
                    <span className="use-after">{use.after}</span>
                    <span className="small">
                      {use.held_out && <Badge>{t("Held-out", "留出")}</Badge>}{" "}
                      <TermLabel label={use.label} />
                    </span>
                  </label>
                ))}
              </div>
              <Pager page={page} pages={pageCount(count)} onPage={setPage} />
              {held_out > 0 && (
                <CheckField
                  label={t(
                    `Change held-out sentences too (${held_out})`,
                    `同时修改留出句（${held_out} 处）`,
                  )}
                  hint={t(
                    "Models are scored on these, so change them only to follow the guidelines.",
                    "这些句子用于给模型评分，只应为遵循指南而修改。",
                  )}
                  checked={heldOut}
                  onChange={({ target }) => setHeldOut(target.checked)}
                />
              )}
              <ErrorNote error={fix.error} />
              <div className="row">
                <Button
                  kind="primary"
                  disabled={changing <= 0 || isRetired || query.isPlaceholderData}
                  busy={fix.isPending}
                  onClick={() => fix.mutate({ revision, promised: changing })}
                >
                  {t(
                    `Change ${changing} ${changing === 1 ? "place" : "places"}`,
                    `修改 ${changing} 处`,
                  )}
                </Button>
                <span className="muted small">{t("One step undoes it.", "可一步撤销。")}</span>
              </div>
            </>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
