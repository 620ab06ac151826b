import { type ComponentProps, createContext, type ReactNode, use, useId } from "react";
import { ApiError } from "../api/client";
import { ErrorNote } from "./states";

const FieldErrors = createContext<Record<string, string[]>>({});

interface FormProps {
  /** Gets the named fields' values. A ticked box gives "on", and one not ticked gives "". */
  onSubmit: (value: (name: string) => string, form: HTMLFormElement) => void;
  /** Shown in the form, and under each field that it names. */
  error?: Error | null;
  children: ReactNode;
}

export function Form({ onSubmit, error, children }: FormProps) {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        const data = new FormData(event.currentTarget);
        onSubmit((name) => String(data.get(name) ?? ""), event.currentTarget);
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
