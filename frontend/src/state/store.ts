import { useSyncExternalStore } from "react";

/** State that lives outside React, because it goes on working between pages and renders. */
export class Store<State> {
  private readonly listeners = new Set<() => void>();

  constructor(public state: State) {}

  subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  protected set(changes: Partial<State>) {
    this.state = { ...this.state, ...changes };
    for (const listener of this.listeners) listener();
  }
}

export const useStore = <State>(store: Store<State>) =>
  useSyncExternalStore(store.subscribe, () => store.state);
