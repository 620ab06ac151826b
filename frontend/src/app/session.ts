import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import {
  api,
  currentSession,
  ok,
  queryClient,
  recheckSession,
  type Schemas,
  SESSION_KEY,
  windowUser,
} from "../api/client";

type Session = Schemas["Session"];

/** A browser's windows share one login, so each tells the others when it changes that. */
const otherWindows = new BroadcastChannel("zhupi.session");
otherWindows.onmessage = recheckSession;

/** Ward computers are shared, so nothing that was fetched for one person stays for the next. */
function adoptSession(session: Session) {
  if (session.user?.id !== currentSession()?.user?.id) {
    queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
  }
  windowUser.id ??= session.user?.id;
  return session;
}

export const useSession = () =>
  useQuery({
    queryKey: SESSION_KEY,
    queryFn: () => ok(api.GET("/api/session")).then(adoptSession),
  });

/** After signing in or out in this window. */
export function startSession(session: Session) {
  windowUser.id = session.user?.id;
  queryClient.setQueryData(SESSION_KEY, adoptSession(session));
  otherWindows.postMessage(null);
}

export const UserContext = createContext<Schemas["User"] | null>(null);

/** The person who is signed in. */
export const useUser = () => use(UserContext) as Schemas["User"];
