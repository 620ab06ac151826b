import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok } from "../api/client";
import { useProject } from "../app/project";
import { Dialog, format, LabelChip, Loaded, Pager, Table, TextField, t } from "../ui";
import { learningKey } from "./queries";

const PAGE_SIZE = 10;

interface Props {
  list: { id: number; name: string };
  onClose: () => void;
}

/** A term list as it was read, so that a manager can check it. */
export function ListedTerms({ list, onClose }: Props) {
  const project = useProject();
  const [{ text, page }, setView] = useState({ text: "", page: 1 });
  const termsQuery = useQuery({
    queryKey: [...learningKey(project, "terms"), list.id, text, page],
    queryFn: () =>
      ok(
        api.GET("/api/projects/{project_id}/term-lists/{list_id}", {
          params: {
            path: { project_id: project.id, list_id: list.id },
            query: { text, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE },
          },
        }),
      ),
    placeholderData: keepPreviousData,
  });
  return (
    <Dialog title={list.name} onClose={onClose}>
      <TextField
        type="search"
        label={t("Find a term", "查找术语")}
        value={text}
        onChange={({ target }) => setView({ text: target.value, page: 1 })}
      />
      <Loaded query={termsQuery}>
        {({ count, terms }) =>
          count === 0 ? (
            <p className="muted">{t("No term has that in it.", "没有包含这些文字的术语。")}</p>
          ) : (
            <>
              <Table
                rows={terms}
                rowKey={(row) => row.term}
                columns={[
                  {
                    title: t(
                      `Terms: ${format.number(count)}`,
                      `术语（${format.number(count)} 条）`,
                    ),
                    cell: (row) => row.term,
                  },
                  {
                    title: t("Label", "标签"),
                    cell: (row) => {
                      const label = project.labels.find(({ id }) => id === row.label);
                      return label ? <LabelChip label={label} /> : "—";
                    },
                  },
                ]}
              />
              <Pager
                page={page}
                pages={Math.ceil(count / PAGE_SIZE)}
                onPage={(next) => setView({ text, page: next })}
              />
            </>
          )
        }
      </Loaded>
    </Dialog>
  );
}
