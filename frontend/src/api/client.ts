import { QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";
import { t } from "../ui/language";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** A refusal, in the reader's language. `status` is 0 when the server was not reached. */
export class ApiError extends Error {
  readonly fields: Record<string, string[]>;

  constructor(
    readonly status: number,
    readonly body: { detail?: string; fields?: Record<string, string[]> } = {},
  ) {
    super(
      body.detail ??
        (status === 0
          ? t("The server cannot be reached. Check the network.", "无法连接服务器，请检查网络。")
          : t(`The server failed (${status}). Try again.`, `服务器出错（${status}），请重试。`)),
    );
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

export const api = createClient<paths>({ headers: { "Accept-Language": t("en", "zh-hans") } });

api.use({
  onRequest({ request }) {
    const token = document.cookie.match(/(?:^|; )zhupi_csrf=([^;]+)/)?.[1];
    if (token) request.headers.set("X-CSRFToken", token);
  },
  onError: () => new ApiError(0),
});

type Reply<T> = { data?: T; error?: unknown; response: Response };

/** The data of a reply, or a thrown `ApiError`: `await ok(api.GET("/api/projects"))`. */
export async function ok<T>(request: Promise<Reply<T>>): Promise<T> {
  const { data, error, response } = await request;
  if (response.ok) return data as T;
  // Reading the session again brings up the sign-in page.
  if (response.status === 401) {
    void queryClient.invalidateQueries({ queryKey: SESSION_KEY }, { cancelRefetch: false });
  }
  throw new ApiError(response.status, typeof error === "object" && error ? error : {});
}
