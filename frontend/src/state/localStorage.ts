/** The browser's stored value for a key. A damaged one counts as absent, and so stops nothing else. */
export function readStored<Value>(key: string): Value | undefined {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** The stored values whose keys start with `prefix`, in the order of their keys. */
export function readStoredUnder<Value>(prefix: string): (Value & { key: string })[] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  return keys.sort().flatMap((key) => {
    const value = readStored<Value>(key);
    return value ? [{ ...value, key }] : [];
  });
}

/** Calls `changed` when another tab changes a key that starts with `prefix`. */
export function watchStorage(prefix: string, changed: () => void, signal: AbortSignal) {
  // The key is null when all storage is cleared.
  addEventListener("storage", ({ key }) => (key ?? prefix).startsWith(prefix) && changed(), {
    signal,
  });
}
