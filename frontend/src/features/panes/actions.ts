import type { Heed } from "../../app/heed";
import { showOpening } from "../../model/actions/opening";
import { arrange, neighbour, type Side, splitAlong, withRatio } from "../../model/tree";
import type { Direction, Tab, TabChange } from "../../model/types";

/** How far one key press moves a divider. */
export const RESIZE_STEP = 0.05;

/** Shows a change at once, so that dragging and held keys need not wait for the daemon. */
export function previewTab({ store }: Heed, id: string, change: Pick<TabChange, "root" | "zoomed">): void {
  const layout = store.layout.value;
  store.layout.value = { ...layout, tabs: layout.tabs.map((tab) => (tab.id === id ? { ...tab, ...change } : tab)) };
}

export function rearrange(heed: Heed, tab: Tab, change: Pick<TabChange, "root" | "zoomed">): Promise<void> {
  previewTab(heed, tab.id, change);
  return heed.client.changeTab(tab.id, change);
}

export function splitPane(heed: Heed, beside: string, split: Direction): Promise<void> {
  return showOpening(heed, heed.client.newTerminal({ beside, split }));
}

export function focusNeighbour({ store }: Heed, tab: Tab, side: Side): void {
  const id = neighbour(tab.root, store.activeIn(tab), side);
  if (id) store.open(id);
}

/** Moves the nearest divider of the active pane that can go that way. */
export async function moveDivider(heed: Heed, tab: Tab, side: Side): Promise<void> {
  const id = heed.store.activeIn(tab);
  const divider = arrange(tab.root).dividers.findLast(
    (each) => each.split === splitAlong(side) && each.holds.includes(id),
  );
  if (!divider) return;
  const step = side === "left" || side === "up" ? -RESIZE_STEP : RESIZE_STEP;
  await rearrange(heed, tab, { root: withRatio(tab.root, divider.path, divider.ratio + step) });
}
