import { Refusal } from "../host/client";
import type { Host } from "../host/host";
import { withBeside } from "../room";
import { type Side, terminalIds } from "../tree";
import type { Pane, PaneMove, Tab } from "../types";
import type { WindowState } from "../window/state";

export const NO_ROOM = "There is no room for another pane. Make the window larger or the text smaller.";

/** What is being moved: one pane of a tab, or without a terminal, all of the tab. */
export interface Moved {
  host: Host;
  tab: Tab;
  terminalId?: string;
}

export function rootOf({ tab, terminalId }: Moved): Pane {
  return terminalId ? { terminalId } : tab.root;
}

/** Why panes cannot go on that side of a terminal, if they cannot. */
export function obstacle({ hosts, paneRoom }: WindowState, moved: Moved, beside: string, side: Side) {
  const host = hosts.of(beside);
  const root = host.tabOf(beside)?.root;
  const nameOf = ({ name }: Host) => name || "this machine";
  if (host !== moved.host) return `A terminal on ${nameOf(moved.host)} cannot share a tab with one on ${nameOf(host)}.`;
  if (!root) return "That terminal has closed.";
  return paneRoom.holds(withBeside(root, rootOf(moved), beside, side)) ? undefined : NO_ROOM;
}

async function move(host: Host, request: PaneMove): Promise<Tab> {
  try {
    return await host.client.movePanes(request);
  } catch (error) {
    if (!(error instanceof Refusal && error.isDaemonOld)) throw error;
    throw new Error("The running daemon is too old to move panes. Choose “Restart the daemon” in the palette.");
  }
}

/** The keyboard stays in its terminal, so no mark counts as seen. With no side, takes the right one, or else the lower. */
export async function putBeside(win: WindowState, moved: Moved, beside: string, chosen?: Side): Promise<void> {
  const side = chosen ?? (obstacle(win, moved, beside, "right") ? "down" : "right");
  const reason = obstacle(win, moved, beside, side);
  if (reason) return win.overlays.say(reason);
  const { host, tab, terminalId } = moved;
  await move(host, { ...(terminalId ? { terminalId } : { tabId: tab.id }), beside, side });
}

/** The new tab is in the terminal's own workspace. */
export function makeTab(host: Host, terminalId: string, index?: number): Promise<Tab> {
  return move(host, { terminalId, index });
}

/** Lets the user choose another tab of the same machine, by the terminal that its row names. */
async function pickOtherTab(host: Host, { overlays }: WindowState, own: Tab, title: string) {
  const choices = host.tabs.value
    .filter(({ id }) => id !== own.id)
    .map((tab) => ({
      label: host
        .terminalsOf(tab)
        .map((terminal) => terminal.title)
        .join(", "),
      detail: host.workspace(tab.workspaceId)?.name,
      terminal: host.terminal(tab.activeTerminalId),
      value: tab.activeTerminalId,
    }));
  return host.tabOf((await overlays.pick(title, choices, `No other tab${host.where} matches.`)) ?? "");
}

export async function pickTabToBring(host: Host, win: WindowState, own: Tab): Promise<void> {
  const beside = win.selection.activeIn(own);
  const tab = await pickOtherTab(host, win, own, "Put a tab beside this pane");
  if (tab) await putBeside(win, { host, tab }, beside);
}

export async function pickTabToJoin(host: Host, win: WindowState, own: Tab): Promise<void> {
  const terminalId = win.selection.activeIn(own);
  const tab = await pickOtherTab(host, win, own, "Move this pane to another tab");
  if (tab) await putBeside(win, { host, tab: own, terminalId }, terminalIds(tab.root).at(-1) ?? "");
}
