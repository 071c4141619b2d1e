import type { Heed } from "../../app/heed";
import type { NewTerminal, Tab, Terminal } from "../types";
import { showOpening } from "./opening";

/** Opens a tab in the active terminal's folder and workspace, unless the request names a workspace. */
export async function newTab(heed: Heed, request: NewTerminal = {}): Promise<void> {
  const { store, client, views } = heed;
  const beside = request.workspace ? undefined : store.active.value?.id;
  // Starting at the size that it will have saves the shell a redraw.
  const alone = store.page.value === "terminals" && !store.selectedTab.value?.root.split;
  const { cols, rows } = (alone && views.get(store.activeId.value)?.xterm) || {};
  await showOpening(heed, client.newTerminal({ beside, cols, rows, ...request }));
}

export function showTab({ store }: Heed, tab: Tab): void {
  store.open(store.activeIn(tab));
}

export function stepTab(heed: Heed, from: Tab, step: number): void {
  const tabs = heed.store.tabs.value;
  const next = tabs.at((tabs.indexOf(from) + step) % tabs.length);
  if (next) showTab(heed, next);
}

export function reopenTab(heed: Heed): Promise<void> {
  return showOpening(heed, heed.client.reopenTab());
}

export function rename({ overlays, client }: Heed, terminal: Terminal): Promise<void> {
  return overlays.ask({
    title: "Rename terminal",
    label: "Name",
    value: terminal.name,
    placeholder: terminal.name ? "" : terminal.title,
    help: "Leave it empty to use the program's own title.",
    action: "Rename",
    submit: (name) => client.changeTerminal(terminal.id, { name }),
  });
}

/** Puts a tab before or after another, in that one's workspace. */
export function placeTab({ store, client }: Heed, tab: Tab, beside: Tab, after: boolean): Promise<void> {
  const others = store.layout.value.tabs.filter(({ id }) => id !== tab.id);
  const index = others.findIndex(({ id }) => id === beside.id) + Number(after);
  return client.changeTab(tab.id, { index, workspaceId: beside.workspaceId });
}

/** Moves a tab one place within its own group. */
export async function nudgeTab(heed: Heed, tab: Tab, step: number): Promise<void> {
  const group = heed.store.tabs.value.filter(({ workspaceId }) => workspaceId === tab.workspaceId);
  const beside = group[group.indexOf(tab) + step];
  if (beside) await placeTab(heed, tab, beside, step > 0);
}
