import { batch } from "@preact/signals";
import type { Host } from "../model/host/host";
import { isUnseen, visitNext } from "../model/mark";
import type { Terminal } from "../model/types";
import type { WindowState } from "../model/window/state";
import { pages } from "./pages";

const NO_AGENT = "No agent runs in this terminal to take a message.";

export function openSettings({ selection, settingsSection }: WindowState, section: string): void {
  settingsSection.value = section;
  if (selection.page.value !== pages.settings) selection.openPage(pages.settings);
}

/** The key leads away from a terminal only once the user has been in it: one that is merely on screen may be next. */
function visitedSoFar(host: Host, { selection, focus }: WindowState): string[] {
  const here = selection.showsTabs ? selection.active.value : host.terminal(focus.terminalId.value);
  if (!here) return [];
  if (selection.visited.at(-1) === here.id) return selection.visited;
  return isUnseen(here) ? [] : [here.id];
}

export function goToMostUrgent(host: Host, win: WindowState): void {
  const { selection, overlays } = win;
  selection.visited = visitNext(host.terminals.value.values(), visitedSoFar(host, win));
  const next = selection.visited.at(-1);
  if (next) selection.show(next);
  else overlays.say("Nothing needs you.");
}

/** Where there is no box, the message that follows the key must not go to the program. */
export function openMessages({ selection, focus, gate, views }: WindowState, { id, agent, parked }: Terminal): void {
  if (!agent && !parked) {
    if (!views.shown.value.has(id)) throw new Error(NO_AGENT);
    gate.holds.begin(id, NO_AGENT);
    return;
  }
  batch(() => {
    selection.openPage(pages.dashboard);
    selection.peek(id);
    focus.request({ kind: "message" });
  });
}
