import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, ok, type Schemas } from "../api/client";
import { useProject } from "../app/project";
import { Button, CheckField, Dialog, Form, TextArea, t } from "../ui";
import { atSentence } from "./queries";

interface Props {
  reviewCase: Schemas["OpenCase"];
  note: string;
  /** The id of the last comment on the screen. Flags raised after it stay open. */
  lastComment: number;
  onSent: () => void;
}

export function SendBack({ reviewCase, note, lastComment, onSent }: Props) {
  const at = atSentence(useProject(), reviewCase.id);
  const [open, setOpen] = useState(false);
  const people = reviewCase.answers.filter((answer) => answer.has_account && !answer.is_check);
  const send = useMutation({
    mutationFn: (body: Schemas["SendBackRequest"]) =>
      ok(
        api.POST("/api/projects/{project_id}/review/cases/{sentence_id}/send-back", {
          ...at,
          body,
        }),
      ),
    onSuccess() {
      setOpen(false);
      onSent();
    },
  });
  if (people.length === 0) return null;
  return (
    <>
      <Button onClick={() => setOpen(true)}>{t("Send back…", "退回…")}</Button>
      {open && (
        <Dialog title={t("Send back to be revised", "退回修改")} onClose={() => setOpen(false)}>
          <Form
            error={send.error}
            onSubmit={(value) => {
              const authors = people.map(({ author }) => author).filter((id) => value(`to${id}`));
              send.mutate({ authors, note: value("note"), last_comment: lastComment });
            }}
          >
            {people.map(({ author, name }) => (
              <CheckField key={author} name={`to${author}`} label={name} defaultChecked />
            ))}
            <TextArea
              name="note"
              label={t("What should they look at?", "请对方注意什么？")}
              defaultValue={note}
              required
            />
            <Button type="submit" kind="primary" busy={send.isPending}>
              {t("Send back", "退回")}
            </Button>
          </Form>
        </Dialog>
      )}
    </>
  );
}
