import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { useUser } from "../app/session";
import { Outbox } from "./outbox";

const OutboxContext = createContext<Outbox | null>(null);

export const useOutbox = () => use(OutboxContext) as Outbox;

/** Sends the signed-in person's unsent work, whichever page is open. */
export function OutboxProvider({ children }: { children: ReactNode }) {
  const user = useUser();
  const [outbox] = useState(() => new Outbox(user));
  useEffect(() => outbox.start(), [outbox]);
  return <OutboxContext value={outbox}>{children}</OutboxContext>;
}
