import type { ComponentProps, ReactNode } from "react";
import { Link } from "wouter";

interface Appearance {
  kind?: "primary" | "quiet" | "danger";
  small?: boolean;
}

const classes = ({ kind, small }: Appearance) => `button ${kind ?? ""} ${small ? "small" : ""}`;

export type ButtonProps = Appearance & ComponentProps<"button"> & { busy?: boolean };

export function Button({ kind, small, busy, disabled, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={classes({ kind, small })}
      disabled={disabled || busy}
      aria-busy={busy}
      {...rest}
    />
  );
}

/** A link that looks like a button. An address under /api/ is left to the browser to fetch. */
export function LinkButton({
  href,
  children,
  ...appearance
}: Appearance & { href: string; children: ReactNode }) {
  const Anchor = href.startsWith("/api/") ? "a" : Link;
  return (
    <Anchor href={href} className={classes(appearance)}>
      {children}
    </Anchor>
  );
}
