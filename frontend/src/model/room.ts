import { type Side, splitAlong, terminalIds } from "./tree";
import type { Direction, Pane } from "./types";

/** A width ("right") and a height ("down"). */
export type Room = Record<Direction, number>;

/** Gives the smallest size of a terminal's pane. */
export type Least = (terminalId: string) => Room;

function needs({ terminalId = "", split, first, second }: Pane, direction: Direction, least: Least): number {
  if (!first || !second) return least(terminalId)[direction];
  const halves = [needs(first, direction, least), needs(second, direction, least)] as const;
  return split === direction ? halves[0] + halves[1] : Math.max(...halves);
}

function isSplit({ split, first, second }: Pane, direction: Direction): boolean {
  return split === direction || [first, second].some((half) => half && isSplit(half, direction));
}

/** Whether every pane can have its smallest size. A pane with all of the width, or of the height, takes what there is. */
export function fits(root: Pane, room: Room, least: Least): boolean {
  return (["right", "down"] as const).every((way) => !isSplit(root, way) || needs(root, way, least) <= room[way]);
}

/** Moves dividers as little as gives each pane its smallest size. The panes must fit. */
export function fitted(pane: Pane, room: Room, least: Least): Pane {
  const { split, first, second } = pane;
  if (!first || !second || !split) return pane;
  const length = room[split];
  const lowest = needs(first, split, least) / length;
  const highest = 1 - needs(second, split, least) / length;
  const ratio = Math.min(Math.max(pane.ratio ?? 0.5, lowest), highest);
  return {
    ...pane,
    ratio,
    first: fitted(first, { ...room, [split]: length * ratio }, least),
    second: fitted(second, { ...room, [split]: length * (1 - ratio) }, least),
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
