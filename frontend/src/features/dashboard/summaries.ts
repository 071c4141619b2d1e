import { useSignal, useSignalEffect } from "@preact/signals";
import { messageOf } from "../../model/host/client";
import type { Glance } from "../../model/types";
import { useHost, useWindow } from "../../ui/context";

/** Screens change without events, so they are fetched, at a pace that still reads as live. */
const REFRESH_MS = 1500;

/** Each terminal's branch, last lines and timeline. The API calls one a Glance. */
export interface Summaries {
  byTerminal: ReadonlyMap<string, Glance>;
  at: number;
  error: string;
}

/** Fetches for as long as the dashboard is open in a visible window. */
export function useSummaries(): Summaries {
  const { client } = useHost();
  const win = useWindow();
  const summaries = useSignal<Summaries>({ byTerminal: new Map(), at: Date.now(), error: "" });
  useSignalEffect(() => {
    if (!win.visible.value) return undefined;
    let open = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const refresh = async () => {
      try {
        const byTerminal = new Map((await client.glances()).map((summary) => [summary.terminalId, summary]));
        summaries.value = { byTerminal, at: Date.now(), error: "" };
      } catch (error) {
        summaries.value = { ...summaries.peek(), error: messageOf(error) };
      }
      if (open) timer = setTimeout(refresh, REFRESH_MS);
    };
    void refresh();
    return () => {
      open = false;
      clearTimeout(timer);
    };
  });
  return summaries.value;
}
