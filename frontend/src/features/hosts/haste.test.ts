import { expect, test } from "vitest";
import { Haste } from "./haste";

test("Enter presses nothing until the user has paused", () => {
  const haste = new Haste(0);
  expect([400, 800, 1200, 2000].map((at) => haste.drops("Enter", at))).toEqual([true, true, true, false]);
});

test("the spaces and the Enter of a password that nobody asked for press nothing", () => {
  const haste = new Haste(0);
  const dropped = ["a", " ", "b", "Enter"].filter((key, index) => haste.drops(key, 5000 + index * 200));
  expect(dropped).toEqual([" ", "Enter"]);
});

test("an answer that was typed or moved to is taken at once, and an untouched field is not", () => {
  const haste = new Haste(0);
  expect(haste.drops("Enter", 10, "")).toBe(true);
  expect(haste.drops("Enter", 20, "yes")).toBe(false);
  haste.drops("ArrowRight", 30);
  expect(haste.drops("Enter", 40)).toBe(false);
});
