import { computed } from "@preact/signals";
import { terminalIds } from "../model/tree";
import type { WindowState } from "../model/window/state";
import type { Bridge } from "../platform/bridge";

/** Calls to the window can overtake each other, so each of these waits for the last. */
function inTurn(): (call: () => Promise<void>) => void {
  let last = Promise.resolve();
  return (call) => {
    last = last.then(call, call);
  };
}

/** Tells the window what it needs to take its place among the others, and the count for its title and icon. */
export function describeToWindow({ hosts, selection }: WindowState, bridge: Bridge): void {
  const send = inTurn();
  // As text, so that an equal list is no change.
  const shown = computed(() => {
    const tab = selection.showsTabs ? selection.activeTab.value : undefined;
    const ids = tab ? [selection.activeId.value, ...terminalIds(tab.root)] : [selection.peeked.value?.id ?? []].flat();
    return JSON.stringify([...new Set(ids)]);
  });
  shown.subscribe((ids) => send(() => bridge.SetShown(JSON.parse(ids) as string[])));
  // The tabs of a daemon that has stopped are not shown, and need nobody.
  const needing = computed(() => (hosts.local.isUsable ? hosts.needingCount.value : 0));
  needing.subscribe((count) => {
    const title = count ? `(${count}) Heed` : "Heed";
    document.title = title;
    send(() => bridge.SetTitle(title));
    send(() => bridge.SetCount(count));
  });
  window.addEventListener("focus", () => void bridge.NoteUse());
}

/** Every window hears a daemon ask for a terminal, as at `heed focus`. Only the one that is chosen follows. */
export function followSelectIfChosen({ hosts }: WindowState, bridge: Bridge): void {
  const ask = inTurn();
  hosts.each((host) => {
    host.screenSelect = (terminalId, follow) =>
      ask(async () => {
        if (await bridge.IsChosen(terminalId)) follow();
      });
    return () => {};
  });
}
