import type { Heed } from "../app/heed";
import type { NewTerminal, Tab, Terminal } from "../daemon/types";
import { describeProgram } from "../status/describe";
import { isUnseen } from "../status/mark";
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

async function mayEnd({ overlays }: Heed, terminals: Terminal[]): Promise<boolean> {
  const items = terminals.filter((terminal) => terminal.running).map(describeProgram);
  if (items.length === 0) return true;
  const title = items.length === 1 ? "A program is still running" : "Programs are still running";
  return overlays.confirm({ title, body: "Closing ends:", items, action: "Close", danger: true });
}

export async function closeTerminal(heed: Heed, terminal: Terminal): Promise<void> {
  if (await mayEnd(heed, [terminal])) await heed.client.closeTerminal(terminal.id);
}

export async function closeTab(heed: Heed, tab: Tab): Promise<void> {
  if (await mayEnd(heed, heed.store.terminalsOf(tab))) await heed.client.closeTab(tab.id);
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

export async function toggleUnread({ store, client }: Heed, terminal: Terminal): Promise<void> {
  const unread = !isUnseen(terminal);
  if (terminal.id === store.activeId.value) store.keptUnread.value = unread ? terminal.id : "";
  await client.changeTerminal(terminal.id, { unread });
}

export function toggleMute({ client }: Heed, terminal: Terminal): Promise<void> {
  return client.changeTerminal(terminal.id, { muted: !terminal.muted });
}

export async function resume({ store, client }: Heed, { id }: Terminal): Promise<void> {
  store.show(id);
  await client.resume(id);
}

export async function resumeAll({ store, client }: Heed): Promise<void> {
  await Promise.all(store.resumable.value.map(({ id }) => client.resume(id)));
}
