import type { Direction, Edge, Pane } from "./types";

/** A part of the tab's room, in shares of its width and height. */
export interface Rect {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface PlacedPane {
  id: string;
  rect: Rect;
}

export interface Divider {
  /** The way down from the root: "f" for each first half, "s" for each second. */
  path: string;
  split: Direction;
  ratio: number;
  /** The room that the split divides. */
  rect: Rect;
  holds: string[];
}

export type Side = Edge;

export const WHOLE: Rect = { left: 0, top: 0, width: 1, height: 1 };
/** Keeps both halves of a split large enough to see and grab. */
const MIN_RATIO = 0.1;
const EPSILON = 1e-6;

export function terminalIds(pane: Pane | undefined): string[] {
  if (!pane) return [];
  return pane.terminalId ? [pane.terminalId] : [...terminalIds(pane.first), ...terminalIds(pane.second)];
}

/** Flattens the tree, so that a split moves no pane in the DOM. Outer dividers come first. */
export function arrange(pane: Pane, rect = WHOLE, path = ""): { panes: PlacedPane[]; dividers: Divider[] } {
  const { first, second, split, ratio = 0.5 } = pane;
  if (!first || !second || !split) return { panes: terminalIds(pane).map((id) => ({ id, rect })), dividers: [] };
  const [start, length] = split === "right" ? (["left", "width"] as const) : (["top", "height"] as const);
  const share = rect[length] * ratio;
  const a = arrange(first, { ...rect, [length]: share }, `${path}f`);
  const b = arrange(second, { ...rect, [start]: rect[start] + share, [length]: rect[length] - share }, `${path}s`);
  return {
    panes: [...a.panes, ...b.panes],
    dividers: [{ path, split, ratio, rect, holds: terminalIds(pane) }, ...a.dividers, ...b.dividers],
  };
}

export function withRatio(pane: Pane, path: string, ratio: number): Pane {
  if (path === "") return { ...pane, ratio: Math.min(1 - MIN_RATIO, Math.max(MIN_RATIO, ratio)) };
  const half = path.startsWith("f") ? "first" : "second";
  const child = pane[half];
  return child ? { ...pane, [half]: withRatio(child, path.slice(1), ratio) } : pane;
}

export function swapped(pane: Pane, a: string, b: string): Pane {
  const { terminalId, first, second } = pane;
  if (first && second) return { ...pane, first: swapped(first, a, b), second: swapped(second, a, b) };
  if (terminalId === a) return { terminalId: b };
  return terminalId === b ? { terminalId: a } : pane;
}

export function splitAlong(side: Side): Direction {
  return side === "left" || side === "right" ? "right" : "down";
}

/** The pane that shares the longest edge with this one on that side. */
export function neighbour(root: Pane, id: string, side: Side): string | undefined {
  const { panes } = arrange(root);
  const from = panes.find((pane) => pane.id === id)?.rect;
  if (!from) return undefined;
  const gap = (to: Rect) =>
    ({
      left: from.left - to.left - to.width,
      right: to.left - from.left - from.width,
      up: from.top - to.top - to.height,
      down: to.top - from.top - from.height,
    })[side];
  const [start, length] = splitAlong(side) === "right" ? (["top", "height"] as const) : (["left", "width"] as const);
  const shared = (to: Rect) =>
    Math.min(from[start] + from[length], to[start] + to[length]) - Math.max(from[start], to[start]);
  return panes
    .filter(({ rect }) => Math.abs(gap(rect)) < EPSILON && shared(rect) > EPSILON)
    .sort((a, b) => shared(b.rect) - shared(a.rect))[0]?.id;
}
