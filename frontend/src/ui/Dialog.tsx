import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";
import { Button, type ButtonProps } from "./Button";
import { ErrorNote } from "./feedback";
import { t } from "./language";
import { mayLeave } from "./unsaved";

interface Props {
  title: string;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

/** Open for as long as it is drawn: `{open && <Dialog …/>}`. */
export function Dialog({ title, onClose, wide, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing before removal gives the focus back to where it was.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={`dialog ${wide ? "wide" : ""}`}
      aria-labelledby={id}
      onClose={({ target }) => {
        if (target !== ref.current) return;
        // To stay open, the dialog is opened again: Chromium lets a page cancel only one Escape.
        if (mayLeave(ref.current)) onClose();
        else ref.current?.showModal();
      }}
    >
      <div className="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
      <span className="dialog-close">
        <Button
          kind="quiet"
          small
          aria-label={t("Close", "关闭")}
          onClick={() => mayLeave(ref.current) && onClose()}
        >
          ✕
        </Button>
      </span>
    </dialog>
  );
}

interface ConfirmProps extends ButtonProps {
  question: string;
  /** What will happen, and whether it can be undone. */
  detail?: ReactNode;
  action: () => Promise<unknown>;
}

/** A button that asks before it acts, and shows why if the action fails. */
export function ConfirmButton({ question, detail, action, ...button }: ConfirmProps) {
  const [open, setOpen] = useState(false);
  const act = useMutation({ mutationFn: () => action(), onSuccess: () => setOpen(false) });
  return (
    <>
      <Button
        {...button}
        onClick={() => {
          act.reset();
          setOpen(true);
        }}
      />
      {open && (
        <Dialog title={question} onClose={() => setOpen(false)}>
          {detail && <div>{detail}</div>}
          <ErrorNote error={act.error} />
          <div className="row">
            <Button onClick={() => setOpen(false)}>{t("Cancel", "取消")}</Button>
            <Button kind="primary" busy={act.isPending} onClick={() => act.mutate()}>
              {button.children}
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
