import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import { inProject, refreshProject, useProject } from "../app/project";
import { Badge, Button, CheckField, Dialog, ErrorNote, Loaded, Notice, Pager, t } from "../ui";
import { findLabel, pageCount, pageQuery, reviewKey, withQuery } from "./queries";
import { CodesChoice, LabelChoice, Treatment, type TreatmentValue } from "./Treatment";
import "./review.css";

type Use = Schemas["UseInContext"];
const isSameUse = (a: Use, b: Use) => a.sentence === b.sentence && a.start === b.start;

interface Props {
  term: string;
  usual: TreatmentValue;
  onClose: () => void;
}

export function TermFix({ term, usual, onClose }: Props) {
  const project = useProject();
  const [{ label, codes }, setWanted] = useState(usual);
  const [page, setPage] = useState(1);
  const [spare, setSpare] = useState<Use[]>([]);
  const [heldOut, setHeldOut] = useState(false);
  const unlike = codes ? { of: "codes" as const, unlike_codes: codes } : { unlike: label ?? 0 };
  const usesQuery = { term, ...unlike, ...pageQuery(page) };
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
            ...(codes ? { codes } : { label }),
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
  function choose(wanted: TreatmentValue) {
    setWanted(wanted);
    setPage(1);
    setSpare([]);
    fix.reset();
  }
  const isRetired = label !== null && !findLabel(project, label);
  const reachable = (use: Use) => heldOut || !use.held_out;
  return (
    <Dialog wide title={term} onClose={onClose}>
      {codes ? (
        <CodesChoice
          {...{ term, codes }}
          inUse={query.data?.treatments ?? []}
          onChange={(chosen) => choose({ label: null, codes: chosen })}
        />
      ) : (
        <LabelChoice label={label} onChange={(chosen) => choose({ label: chosen })} />
      )}
      {fix.isSuccess && (
        <Notice tone="warn">
          {t(
            `Changed ${fix.data.uses} of ${fix.variables.promised} places. The others are in sentences that someone worked on meanwhile, and were left alone. Those that still differ are below.`,
            `${fix.variables.promised} 处中已修改 ${fix.data.uses} 处。其余所在的句子在此期间有人处理过，因此未作改动。仍不一致的列在下方。`,
          )}
        </Notice>
      )}
      <Loaded query={query}>
        {({ uses, count, held_out, several_labels, revision }) => {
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
                  <label
                    key={`${use.sentence} ${use.start} ${use.label}`}
                    className={codes ? "use coded" : "use"}
                  >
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
                      <Treatment label={use.label} />{" "}
                      {codes && <Treatment label={null} codes={use.codes} brief />}
                    </span>
                  </label>
                ))}
              </div>
              <Pager page={page} pages={pageCount(count)} onPage={setPage} />
              {!codes && label === null && uses.some(({ has_details }) => has_details) && (
                <Notice tone="warn">
                  {t(
                    "A span's attributes, codes and relations are removed with it.",
                    "删除片段时，其属性、编码和关系会一并删除。",
                  )}
                </Notice>
              )}
              {!codes && several_labels > 0 && (
                <p className="muted small">
                  {t(
                    `Places where these words have several labels are left as they are: ${several_labels}.`,
                    `有 ${several_labels} 处同时带有多个标签，不作修改。`,
                  )}
                </p>
              )}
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
