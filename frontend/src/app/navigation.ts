import { batch } from "@preact/signals";
import { isUnseen, visitNext } from "../model/mark";
import type { Terminal } from "../model/types";
import type { WindowState } from "../model/window/state";
import { pages } from "./pages";

const NO_AGENT = "No agent runs in this terminal to take a message.";

export function openSettings({ selection, settingsSection }: WindowState, section: string): void {
  batch(() => {
    settingsSection.value = section;
    selection.openPage(pages.settings);
  });
}

/** The key leads away from a terminal only once the user has been in it: one that is merely on screen may be next. */
function visitedSoFar({ hosts, selection, focus }: WindowState): string[] {
  const here = selection.showsTabs ? selection.active.value : hosts.terminal(focus.terminalId.value);
  if (!here) return [];
  if (selection.visited.at(-1) === here.id) return selection.visited;
  return isUnseen(here) ? [] : [here.id];
}

export function goToMostUrgent(win: WindowState): void {
  const { hosts, selection, overlays } = win;
  selection.visited = visitNext(hosts.linkedTerminals(), visitedSoFar(win));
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
