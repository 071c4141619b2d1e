import { showOpening } from "../../model/actions/opening";
import type { Host } from "../../model/host/host";
import { arrange, neighbour, type Side, splitAlong, withRatio } from "../../model/tree";
import type { Direction, Tab } from "../../model/types";
import type { Selection } from "../../model/window/selection";
import type { WindowState } from "../../model/window/state";

/** How far one key press moves a divider. */
export const RESIZE_STEP = 0.05;

export function splitPane(host: Host, win: WindowState, beside: string, split: Direction): Promise<void> {
  return showOpening(host, win, host.client.newTerminal({ beside, split }));
}

export function focusNeighbour(selection: Selection, tab: Tab, side: Side): void {
  const id = neighbour(tab.root, selection.activeIn(tab), side);
  if (id) selection.open(id);
}

/** Moves the nearest divider of the active pane that can go that way. */
export async function moveDivider(host: Host, selection: Selection, tab: Tab, side: Side): Promise<void> {
  const id = selection.activeIn(tab);
  const divider = arrange(tab.root).dividers.findLast(
    (each) => each.split === splitAlong(side) && each.holds.includes(id),
  );
  if (!divider) return;
  const step = side === "left" || side === "up" ? -RESIZE_STEP : RESIZE_STEP;
  await host.rearrange(tab.id, { root: withRatio(tab.root, divider.path, divider.ratio + step) });
}
