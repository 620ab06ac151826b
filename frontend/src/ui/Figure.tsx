import type { ReactNode } from "react";

interface Props {
  title: string;
  value: ReactNode;
  /** Beside the value: its interval or sample size. */
  note?: ReactNode;
  /** The plain sentence that says what the figure means. */
  children: ReactNode;
}

export function Figure({ title, value, note, children }: Props) {
  return (
    <figure className="card figure">
      <h3 className="muted">{title}</h3>
      <div className="figure-value">
        {value}
        {note && <small>{note}</small>}
      </div>
      <figcaption className="muted small">{children}</figcaption>
    </figure>
  );
}

export function Figures({ children }: { children: ReactNode }) {
  return <div className="figures">{children}</div>;
}
