import { expect, test } from "vitest";
import { arrange, neighbour, withRatio } from "./tree";
import type { Pane } from "./types";

const root: Pane = {
  split: "right",
  ratio: 0.25,
  first: { terminalId: "left" },
  second: { split: "down", ratio: 0.25, first: { terminalId: "top" }, second: { terminalId: "bottom" } },
};

test("panes fill the room by their ratios", () => {
  expect(arrange(root).panes).toEqual([
    { id: "left", rect: { left: 0, top: 0, width: 0.25, height: 1 } },
    { id: "top", rect: { left: 0.25, top: 0, width: 0.75, height: 0.25 } },
    { id: "bottom", rect: { left: 0.25, top: 0.25, width: 0.75, height: 0.75 } },
  ]);
});

test.each([
  ["left", "right", "bottom"],
  ["top", "left", "left"],
  ["top", "down", "bottom"],
  ["bottom", "up", "top"],
  ["left", "down", undefined],
  ["top", "right", undefined],
] as const)("from %s, %s leads to %s", (from, side, to) => expect(neighbour(root, from, side)).toBe(to));

test("a divider moves alone, and never squeezes a pane away", () => {
  expect(arrange(withRatio(root, "s", 7)).dividers.map(({ ratio }) => ratio)).toEqual([0.25, 0.9]);
});
