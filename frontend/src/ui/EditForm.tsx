import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { ApiError, currentSession, queryClient, windowUser } from "../api/client";
import { Button } from "./Button";
import { type FieldValue, Form, valuesOf } from "./Form";
import { Badge } from "./feedback";
import { t } from "./language";

/** The stored values that an edit began from, and the edit as its fields were last drawn. */
interface FormDraft<Saved, Edit> {
  base: Saved;
  edit: Partial<Edit>;
}

/** What was typed when a login ended waits here until the same person signs in again. */
const interrupted = new Map<string, FormDraft<unknown, unknown>>();

interface Props<Saved, Edit> {
  /** Tells this form from the others at its address. */
  name: string;
  /** The stored values. The form follows them until something is typed. */
  saved: Saved;
  /** Turns the fields into the API's values. An undefined one is not sent. */
  read: (value: FieldValue) => Edit;
  /** Sends what was changed, with its `base`, and resolves once `saved` has been fetched again. */
  save: (body: Partial<Edit> & { base: Record<string, unknown> }) => Promise<unknown>;
  /** Draws the fields, with these as their default values. */
  children: (shown: Saved) => ReactNode;
}

/** A form for stored settings that someone else may change while it is open. See `api/edits.py`. */
export function EditForm<Saved extends object, Edit extends object>(props: Props<Saved, Edit>) {
  const { name, saved, read, save, children } = props;
  const [user] = useState(windowUser.id);
  const [id] = useState(`${user} ${location.pathname} ${name}`);
  const [draft, setDraft] = useState(interrupted.get(id) as FormDraft<Saved, Edit> | undefined);
  const [redraws, setRedraws] = useState(0);
  const fields = useRef<HTMLDivElement>(null);
  const drawn = useRef<Partial<Edit>>({});
  const base = draft?.base ?? saved;
  const shown = { ...base, ...draft?.edit };
  const fieldsKey = redraws + JSON.stringify(shown);

  const readFields = () => read(valuesOf(fields.current?.closest("form") as HTMLFormElement));
  useLayoutEffect(() => {
    drawn.current = readFields();
  }, [fieldsKey]);
  useEffect(
    () => () => {
      if (currentSession()?.user?.id === user) interrupted.delete(id);
    },
    [user, id],
  );

  /** The fields that differ from how they were drawn. A field may round its stored value. */
  function typedEdit(): Partial<Edit> {
    const changed = Object.entries(readFields()).filter(
      ([field, value]) =>
        value !== undefined &&
        JSON.stringify(value) !== JSON.stringify(drawn.current[field as keyof Edit]),
    );
    return { ...draft?.edit, ...Object.fromEntries(changed) };
  }

  function keep(next?: FormDraft<Saved, Edit>) {
    if (next) interrupted.set(id, next);
    else interrupted.delete(id);
  }

  function redraw(next?: FormDraft<Saved, Edit>) {
    keep(next);
    setDraft(next);
    setRedraws((count) => count + 1);
  }

  const send = useMutation({
    mutationFn(edit: Partial<Edit>) {
      const seen = Object.entries(base).filter(([field]) => field in edit);
      return save({ ...edit, base: Object.fromEntries(seen) });
    },
    onSuccess: () => redraw(),
    onError(error, edit) {
      if (!(error instanceof ApiError && error.body.current)) return;
      const { current, merged } = error.body;
      redraw({ base: { ...base, ...current }, edit: { ...edit, ...merged } });
      // Fetch the stored values again, so that discarding the edit shows the other person's.
      void queryClient.invalidateQueries();
    },
  });
  const clashed = send.error instanceof ApiError && send.error.body.current;

  function noteTyping() {
    if (send.isSuccess) send.reset();
    const edit = typedEdit();
    const isEdited = Object.keys(edit).length > 0;
    keep(isEdited ? { base, edit } : undefined);
    setDraft(isEdited ? (draft ?? { base, edit: {} }) : undefined);
  }

  return (
    <Form error={send.error} unsaved={Boolean(draft)} onSubmit={() => send.mutate(typedEdit())}>
      {clashed && (
        <p className="muted small">
          {t(
            "What you typed is kept below. Save it in place of that change, or discard it.",
            "您输入的内容仍保留在下方。再次保存将取代上述修改，也可放弃您的修改。",
          )}
        </p>
      )}
      <div
        key={fieldsKey}
        ref={fields}
        className="stack"
        inert={send.isPending}
        onChange={noteTyping}
      >
        {children(shown)}
      </div>
      <div className="row">
        <Button type="submit" kind="primary" busy={send.isPending}>
          {t("Save", "保存")}
        </Button>
        {draft && !send.isPending && (
          <Button
            kind="quiet"
            onClick={() => {
              send.reset();
              redraw();
            }}
          >
            {t("Discard changes", "放弃修改")}
          </Button>
        )}
        {send.isSuccess && <Badge tone="good">{t("Saved", "已保存")}</Badge>}
      </div>
    </Form>
  );
}
