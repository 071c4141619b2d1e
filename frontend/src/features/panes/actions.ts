import { showOpening } from "../../model/actions/opening";
import { NO_ROOM } from "../../model/actions/panes";
import type { Host } from "../../model/host/host";
import { withBeside } from "../../model/room";
import { arrange, neighbour, type Side, splitAlong, swapped, withRatio } from "../../model/tree";
import type { Direction, Pane, Tab } from "../../model/types";
import type { PaneRoom } from "../../model/window/paneRoom";
import type { Selection } from "../../model/window/selection";
import type { WindowState } from "../../model/window/state";
import { carry } from "../../ui/drag/carry";

/** How far one key press moves a divider. */
const RESIZE_STEP = 0.05;

export async function splitPane(host: Host, win: WindowState, beside: string, split: Direction): Promise<void> {
  const root = host.tabOf(beside)?.root;
  const hasRoom = !root || win.paneRoom.holds(withBeside(root, { terminalId: "new" }, beside, split));
  if (!hasRoom) return win.overlays.say(NO_ROOM);
  await showOpening(host, win, host.client.newTerminal({ beside, split }));
}

export function focusNeighbour(selection: Selection, tab: Tab, side: Side): void {
  const id = neighbour(tab.root, selection.activeIn(tab), side);
  if (id) selection.open(id);
}

export async function swapWithNeighbour(host: Host, selection: Selection, tab: Tab, side: Side): Promise<void> {
  const id = selection.activeIn(tab);
  const other = neighbour(tab.root, id, side);
  if (other) await host.rearrange(tab.id, { root: swapped(tab.root, id, other), zoomed: false });
}

function shownRatio(room: PaneRoom, root: Pane, path: string): number {
  return arrange(room.fit(root)).dividers.find((divider) => divider.path === path)?.ratio ?? 0.5;
}

/** Moves a divider as near to a ratio as the panes on both sides allow. */
export function withDividerAt(room: PaneRoom, root: Pane, path: string, ratio: number): Pane {
  return withRatio(root, path, shownRatio(room, withRatio(root, path, ratio), path));
}

/** Takes the tab as it is now, since keys can come faster than the page is drawn. */
export async function stepDivider(host: Host, room: PaneRoom, tabId: string, path: string, side: Side): Promise<void> {
  const root = host.layout.value.tabs.find(({ id }) => id === tabId)?.root;
  if (!root) return;
  const step = side === "left" || side === "up" ? -RESIZE_STEP : RESIZE_STEP;
  await host.rearrange(tabId, { root: withDividerAt(room, root, path, shownRatio(room, root, path) + step) });
}

/** Moves the nearest divider of the active pane that can go that way, unless it is out of sight. */
export async function moveDivider(host: Host, win: WindowState, tab: Tab, side: Side): Promise<void> {
  if (tab.zoomed || !win.paneRoom.holds(tab.root)) return;
  const id = win.selection.activeIn(tab);
  const divider = arrange(tab.root).dividers.findLast(
    (each) => each.split === splitAlong(side) && each.holds.includes(id),
  );
  if (divider) await stepDivider(host, win.paneRoom, tab.id, divider.path, side);
}

/** For a press on a pane's header. A tab's only pane is dragged as that tab. */
export function dragPane(host: Host, win: WindowState, id: string, start: PointerEvent): void {
  const tab = host.tabOf(id);
  const pressed = start.target as Element;
  const pane = pressed.closest<HTMLElement>(".pane-place > .pane");
  if (!tab || !pane || pressed.closest("button, a")) return;
  carry(win, { host, tab, terminalId: tab.root.split ? id : undefined }, pane, start);
}
