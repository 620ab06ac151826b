import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { api, ok, queryClient, type Schemas, SESSION_KEY } from "../api/client";

type Session = Schemas["Session"];

/** Ward computers are shared, so nothing that was fetched for one person stays for the next. */
function admit(session: Session) {
  if (session.user?.id !== queryClient.getQueryData<Session>(SESSION_KEY)?.user?.id) {
    queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
  }
  return session;
}

export const useSession = () =>
  useQuery({ queryKey: SESSION_KEY, queryFn: () => ok(api.GET("/api/session")).then(admit) });

export function startSession(session: Session) {
  queryClient.setQueryData(SESSION_KEY, admit(session));
}

export const UserContext = createContext<Schemas["User"] | null>(null);

/** The person who is signed in. */
export const useUser = () => use(UserContext) as Schemas["User"];
