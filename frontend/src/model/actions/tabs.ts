import type { Host } from "../host/host";
import type { NewTerminal, Tab, Terminal } from "../types";
import type { Selection } from "../window/selection";
import type { WindowState } from "../window/state";
import { showOpening } from "./opening";

/** A new tab goes in the active terminal's folder and workspace, unless it is for a workspace or another host. */
export function placeOfNewTab(host: Host, { selection, views }: WindowState, workspace?: string) {
  const beside = workspace || host !== selection.host.value ? undefined : selection.active.value?.id;
  // Starting at the size that it will have saves the shell a redraw.
  const alone = selection.showsTabs && !selection.activeTab.value?.root.split;
  const { cols, rows } = (alone && views.get(selection.activeId.value)?.size) || {};
  return { workspace, beside, cols, rows };
}

export async function newTab(host: Host, win: WindowState, request: NewTerminal = {}): Promise<void> {
  await showOpening(host, win, host.client.newTerminal({ ...placeOfNewTab(host, win, request.workspace), ...request }));
}

export function showTab(selection: Selection, tab: Tab): void {
  selection.open(selection.activeIn(tab));
}

export function stepTab({ hosts, selection }: WindowState, step: number): void {
  const tabs = hosts.tabs.value;
  const from = tabs.findIndex(({ id }) => id === selection.activeTab.value?.id);
  const next = tabs.at(from < 0 ? Math.min(step, 0) : (from + step) % tabs.length);
  if (next) showTab(selection, next);
}

/** The host whose tab the user closed last. Of tabs that closed elsewhere, the active host's come first, then this machine's. */
export function hostToReopenOn({ hosts, selection, closings }: WindowState): Host | undefined {
  const candidates = [...closings.latestFirst, selection.host.value, hosts.local];
  return candidates.find((host) => host.isLinked && host.layout.value.reopenable > 0);
}

export function reopenTab(host: Host, win: WindowState): Promise<void> {
  win.closings.take(host);
  return showOpening(host, win, host.client.reopenTab());
}

export function rename({ client, where }: Host, { overlays }: WindowState, terminal: Terminal): Promise<void> {
  return overlays.ask({
    title: `Rename terminal${where}`,
    label: "Name",
    value: terminal.name,
    placeholder: terminal.name ? "" : terminal.title,
    help: "Leave it empty to use the program's own title.",
    action: "Rename",
    submit: (name) => client.changeTerminal(terminal.id, { name }),
  });
}

/** Puts a tab before or after another, in that one's workspace. */
export function placeTab(host: Host, tab: Tab, beside: Tab, after: boolean): Promise<void> {
  const others = host.layout.value.tabs.filter(({ id }) => id !== tab.id);
  const index = others.findIndex(({ id }) => id === beside.id) + Number(after);
  return host.client.changeTab(tab.id, { index, workspaceId: beside.workspaceId });
}

/** Moves a tab one place within its own group, among the tabs that stand under the same one. */
export async function nudgeTab(host: Host, tab: Tab, step: number): Promise<void> {
  const group = host.groups.value.find(({ above }) => above.has(tab));
  const siblings = group?.tabs.filter((other) => group.above.get(other)?.[0] === group.above.get(tab)?.[0]) ?? [];
  const beside = siblings[siblings.indexOf(tab) + step];
  if (beside) await placeTab(host, tab, beside, step > 0);
}
