import { type Side, splitAlong, terminalIds } from "./tree";
import type { Direction, Pane } from "./types";

/** A width ("right") and a height ("down"), counted in panes of the smallest size. */
export type Room = Record<Direction, number>;

function needs({ split, first, second }: Pane, direction: Direction): number {
  if (!first || !second) return 1;
  const halves = [needs(first, direction), needs(second, direction)] as const;
  return split === direction ? halves[0] + halves[1] : Math.max(...halves);
}

/** Whether every pane can have the smallest size. One pane alone takes what there is. */
export function fits(root: Pane, room: Room): boolean {
  return (["right", "down"] as const).every((direction) => needs(root, direction) <= Math.max(1, room[direction]));
}

/** Moves dividers as little as gives each pane the smallest size. The panes must fit. */
export function fitted(pane: Pane, room: Room): Pane {
  const { split, first, second } = pane;
  if (!first || !second || !split) return pane;
  const length = room[split];
  const ratio = Math.min(Math.max(pane.ratio ?? 0.5, needs(first, split) / length), 1 - needs(second, split) / length);
  return {
    ...pane,
    ratio,
    first: fitted(first, { ...room, [split]: length * ratio }),
    second: fitted(second, { ...room, [split]: length * (1 - ratio) }),
  };
}

/** The tree that the daemon makes when it puts panes beside one. They leave any place that they had in it. */
export function withBeside(root: Pane, added: Pane, beside: string, side: Side): Pane {
  const moved = terminalIds(added);
  const rewrite = (pane: Pane | undefined): Pane | undefined => {
    if (!pane || moved.includes(pane.terminalId ?? "")) return undefined;
    if (pane.terminalId === beside) {
      const [first, second] = side === "left" || side === "up" ? [added, pane] : [pane, added];
      return { split: splitAlong(side), ratio: 0.5, first, second };
    }
    if (pane.terminalId) return pane;
    const first = rewrite(pane.first);
    const second = rewrite(pane.second);
    return first && second ? { ...pane, first, second } : (first ?? second);
  };
  return rewrite(root) ?? root;
}
