import { type ComponentProps, createContext, type ReactNode, use, useId, useState } from "react";
import { ApiError } from "../api/client";
import { ErrorNote } from "./feedback";

const FieldErrors = createContext<Record<string, string[]>>({});

/** Gets a named field's value. A ticked box gives "on", and one not ticked gives "". */
export type FieldValue = (name: string) => string;

export function valuesOf(form: HTMLFormElement): FieldValue {
  const data = new FormData(form);
  return (name) => String(data.get(name) ?? "");
}

interface FormProps {
  onSubmit: (value: FieldValue, form: HTMLFormElement) => void;
  /** Shown in the form, and under each field that it names. */
  error?: Error | null;
  /** Whether leaving needs a warning. By default: while a text area holds words not yet sent. */
  unsaved?: boolean;
  children: ReactNode;
}

export function Form({ onSubmit, error, unsaved, children }: FormProps) {
  const [textAreaState, setTextAreaState] = useState<"none" | "typed" | "sent">("none");
  const unsent = textAreaState === "typed" || (textAreaState === "sent" && Boolean(error));
  return (
    <form
      className="stack"
      data-unsaved={(unsaved ?? unsent) || undefined}
      onChange={({ target }) => {
        if (target instanceof HTMLTextAreaElement)
          setTextAreaState(target.value.trim() ? "typed" : "none");
      }}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (textAreaState === "typed") setTextAreaState("sent");
        onSubmit(valuesOf(event.currentTarget), event.currentTarget);
      }}
    >
      <ErrorNote error={error} />
      <FieldErrors value={error instanceof ApiError ? error.fields : {}}>{children}</FieldErrors>
    </form>
  );
}

interface Labelled {
  label: string;
  hint?: ReactNode;
}

function useField(name: string | undefined, hint: ReactNode) {
  const id = useId();
  const errors = use(FieldErrors)[name ?? ""];
  return {
    control: { id, "aria-invalid": Boolean(errors), "aria-describedby": `${id}-note` },
    note: (errors || hint) && (
      <span id={`${id}-note`} className={errors ? "field-error" : "muted small"}>
        {errors ? errors.join(" ") : hint}
      </span>
    ),
  };
}

export function TextField({ label, hint, ...rest }: Labelled & ComponentProps<"input">) {
  const { control, note } = useField(rest.name, hint);
  return (
    <div className="field">
      <label htmlFor={control.id}>{label}</label>
      <input className="input" {...control} {...rest} />
      {note}
    </div>
  );
}

export function TextArea({ label, hint, ...rest }: Labelled & ComponentProps<"textarea">) {
  const { control, note } = useField(rest.name, hint);
  return (
    <div className="field">
      <label htmlFor={control.id}>{label}</label>
      <textarea className="input" rows={3} {...control} {...rest} />
      {note}
    </div>
  );
}

export function SelectField({ label, hint, ...rest }: Labelled & ComponentProps<"select">) {
  const { control, note } = useField(rest.name, hint);
  return (
    <div className="field">
      <label htmlFor={control.id}>{label}</label>
      <select className="input" {...control} {...rest} />
      {note}
    </div>
  );
}

export function CheckField({ label, hint, ...rest }: Labelled & ComponentProps<"input">) {
  const { control, note } = useField(rest.name, hint);
  return (
    <div className="field">
      <label className="check">
        <input type="checkbox" {...control} {...rest} />
        {label}
      </label>
      {note}
    </div>
  );
}
