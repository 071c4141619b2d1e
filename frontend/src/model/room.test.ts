import { expect, test } from "vitest";
import { fits, fitted, withBeside } from "./room";
import { arrange, terminalIds } from "./tree";
import type { Pane } from "./types";

const least = (id: string) => ({ right: 1, down: id.endsWith("7") ? 2 : 1 });

test("whatever the splits and ratios, panes that fit each get the smallest size", () => {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  let count = 0;
  const grow = (depth: number): Pane => {
    if (depth === 0 || random() < 0.25) return { terminalId: `t${count++}` };
    return {
      split: random() < 0.5 ? "right" : "down",
      ratio: random(),
      first: grow(depth - 1),
      second: grow(depth - 1),
    };
  };
  const cases = Array.from({ length: 300 }, () => ({
    root: grow(4),
    room: { right: 1 + 6 * random(), down: 2 + 6 * random() },
  })).filter(({ root, room }) => fits(root, room, least));
  expect(cases.filter(({ root }) => terminalIds(root).length > 4).length).toBeGreaterThan(20);
  const sizes = cases.flatMap(({ root, room }) =>
    arrange(fitted(root, room, least)).panes.flatMap(({ id, rect }) => [
      rect.width * room.right,
      (rect.height * room.down) / least(id).down,
    ]),
  );
  expect(Math.min(...sizes)).toBeGreaterThan(0.999);
});

test("a pane that moves within its tab needs no more room than it frees", () => {
  const root: Pane = { split: "right", ratio: 0.3, first: { terminalId: "a" }, second: { terminalId: "b" } };
  const room = { right: 2.5, down: 0.8 };
  expect(fits(withBeside(root, { terminalId: "a" }, "b", "right"), room, least)).toBe(true);
  expect(fits(withBeside(root, { terminalId: "a" }, "b", "down"), room, least)).toBe(false);
  expect(fits(withBeside(root, { terminalId: "c" }, "b", "left"), room, least)).toBe(false);
});
