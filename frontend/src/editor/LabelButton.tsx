import type { ComponentProps } from "react";
import { labelStyle } from "../ui";
import type { DisplayLabel } from "../ui/labels";

/** A key as it is typed. A capital is its letter with Shift. */
export const keyName = (key: string) => (/^[A-Z]$/.test(key) ? `⇧${key}` : key);

type Props = { label: DisplayLabel & { key: string } } & ComponentProps<"button">;

/** A label of any kind, with its key, in the bars above the text. */
export function LabelButton({ label, children, ...button }: Props) {
  return (
    <button type="button" style={labelStyle(label)} {...button}>
      {label.key && <kbd>{keyName(label.key)}</kbd>}
      {children}
    </button>
  );
}
