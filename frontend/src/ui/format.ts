import { locale, t } from "./language";

type Maybe = number | null | undefined;

/** What stands for a figure that is not defined. */
const NONE = "—";

export const number = (value: Maybe, digits = 0) =>
  value == null
    ? NONE
    : value.toLocaleString(locale, {
        minimumFractionDigits: digits,
        maximumFractionDigits: digits,
      });

/**
 * 0.834 gives "83" with no digits. Halves go up, as in `nermodels.metrics.text`. A tiny amount
 * is added first, since a binary fraction may lie just below an exact half.
 */
export const hundredths = (share: number, digits: number) =>
  number(Math.floor(share * 10 ** (digits + 2) + 0.5 + 1e-9) / 10 ** digits, digits);

/** 0.834 gives "83.4%". */
export const percent = (share: Maybe, digits = 1) =>
  share == null ? NONE : `${hundredths(share, digits)}%`;

/** 0.834 gives "83.4", as F1 is usually written. */
export const score = (share: Maybe) => (share == null ? NONE : hundredths(share, 1));

export const date = (iso: string | null | undefined) =>
  iso ? new Date(iso).toLocaleDateString(locale, { dateStyle: "medium" }) : NONE;

export const dateTime = (iso: string | null | undefined) =>
  iso ? new Date(iso).toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" }) : NONE;

export function bytes(size: number) {
  if (size >= 1e9) return `${number(size / 1e9, 1)} GB`;
  return size >= 1e6 ? `${number(size / 1e6, 1)} MB` : `${number(Math.ceil(size / 1e3))} kB`;
}

export function duration(seconds: number) {
  if (seconds < 90) return `${number(seconds, seconds < 10 ? 1 : 0)} ${t("s", "秒")}`;
  if (seconds < 5400) return `${number(seconds / 60)} ${t("min", "分钟")}`;
  return `${number(seconds / 3600, 1)} ${t("h", "小时")}`;
}
