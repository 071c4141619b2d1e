import { useSignal, useSignalEffect } from "@preact/signals";
import { useHeed } from "../../app/heed";
import { messageOf } from "../../model/host/client";
import type { Glance } from "../../model/types";

/** Screens change without events, so they are fetched, at a pace that still reads as live. */
const REFRESH_MS = 1500;

export interface Glances {
  byTerminal: ReadonlyMap<string, Glance>;
  at: number;
  error: string;
}

/** Fetches for as long as the dashboard is open in a visible window. */
export function useGlances(): Glances {
  const { store, client } = useHeed();
  const glances = useSignal<Glances>({ byTerminal: new Map(), at: Date.now(), error: "" });
  useSignalEffect(() => {
    if (!store.windowVisible.value) return undefined;
    let open = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const refresh = async () => {
      try {
        const byTerminal = new Map((await client.glances()).map((glance) => [glance.terminalId, glance]));
        glances.value = { byTerminal, at: Date.now(), error: "" };
      } catch (error) {
        glances.value = { ...glances.peek(), error: messageOf(error) };
      }
      if (open) timer = setTimeout(refresh, REFRESH_MS);
    };
    void refresh();
    return () => {
      open = false;
      clearTimeout(timer);
    };
  });
  return glances.value;
}
