export type Language = "en" | "zh";

const STORAGE_KEY = "zhupi.language";

function preferredLanguage(): Language {
  // Unit tests run with no browser.
  if (typeof window === "undefined") return "en";
  return (localStorage.getItem(STORAGE_KEY) ?? navigator.language).startsWith("zh") ? "zh" : "en";
}

/** Fixed while the page lives, so `t` may be called anywhere, at a module's top level too. */
export const language = preferredLanguage();
export const locale = language === "zh" ? "zh-Hans" : "en";

export const t = <T = string>(en: T, zh: T): T => (language === "zh" ? zh : en);

export function switchLanguage() {
  localStorage.setItem(STORAGE_KEY, t("zh", "en"));
  location.reload();
}
