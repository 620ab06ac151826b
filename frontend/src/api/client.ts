import { QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import { t } from "../ui/language";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

interface ErrorBody {
  detail?: string;
  fields?: Record<string, string[]>;
  /** Of an edit that clashed with another person's: the stored values, and the edit merged in. */
  current?: object;
  merged?: object;
}

/** The message for an error that has no `detail`: one from the network, a proxy or the web server. */
function fallbackMessage(status: number) {
  if (status === 0)
    return t("The server cannot be reached. Check the network.", "无法连接服务器，请检查网络。");
  if (status === 413)
    return t(
      "That is too large for the server or its proxy. Send it in smaller parts.",
      "内容过大，服务器或其代理无法接收，请分批发送。",
    );
  return t(`The server failed (${status}). Try again.`, `服务器出错（${status}），请重试。`);
}

/** A refusal, in the reader's language. `status` is 0 when the server was not reached. */
export class ApiError extends Error {
  readonly fields: Record<string, string[]>;

  constructor(
    readonly status: number,
    readonly body: ErrorBody = {},
  ) {
    super(body.detail ?? fallbackMessage(status));
    this.fields = body.fields ?? {};
  }
}

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // The server is often on this very computer, which needs no network.
      networkMode: "always",
      retry: (failures, error) => failures < 2 && error instanceof ApiError && error.status === 0,
    },
    mutations: { networkMode: "always" },
  },
});

export const SESSION_KEY = ["session"];

export const currentSession = () => queryClient.getQueryData<Schemas["Session"]>(SESSION_KEY);

/** Brings up the sign-in page if the login has ended, or is now someone else's. */
export function recheckSession() {
  void queryClient.invalidateQueries({ queryKey: SESSION_KEY }, { cancelRefetch: false });
}

/** Whose window this is. The server refuses its requests under anyone else's login. */
export const windowUser: { id?: number } = {};

export const api = createClient<paths>({ headers: { "Accept-Language": t("en", "zh-hans") } });

api.use({
  onRequest({ request, schemaPath }) {
    const token = document.cookie.match(/(?:^|; )zhupi_csrf=([^;]+)/)?.[1];
    if (token) request.headers.set("X-CSRFToken", token);
    const isSessionCheck = schemaPath === "/api/session" && request.method !== "DELETE";
    if (windowUser.id && !isSessionCheck)
      request.headers.set("X-Zhupi-User", String(windowUser.id));
  },
  onError: () => new ApiError(0),
});

type Reply<T> = { data?: T; error?: unknown; response: Response };

/** The data of a reply, or a thrown `ApiError`: `await ok(api.GET("/api/projects"))`. */
export async function ok<T>(request: Promise<Reply<T>>): Promise<T> {
  const { data, error, response } = await request;
  if (response.ok) return data as T;
  if (response.status === 401) recheckSession();
  throw new ApiError(response.status, typeof error === "object" && error ? error : {});
}
