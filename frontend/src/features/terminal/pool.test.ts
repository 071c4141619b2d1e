import { afterEach, expect, test, vi } from "vitest";
import { HIDDEN_BUDGET, HIDDEN_FLOOD_BYTES, ViewPool } from "./pool";

const container = {} as HTMLElement;

function poolOf(memory: number) {
  const disposed: string[] = [];
  const pool = new ViewPool((id) => ({ memory, mount() {}, unmount() {}, dispose: () => disposed.push(id) }));
  const visit = (...ids: string[]) => {
    for (const id of ids) {
      pool.show(id, container);
      pool.hide(id, container);
    }
  };
  return { pool, disposed, visit };
}

afterEach(() => void vi.useRealTimers());

test("past the budget, the view shown longest ago goes first", () => {
  const { disposed, visit } = poolOf(HIDDEN_BUDGET / 3.5);
  visit("a", "b", "c", "a");
  expect(disposed).toEqual([]);
  visit("d", "e");
  expect(disposed).toEqual(["b", "c"]);
});

test("a view that is too large by itself pushes out no other", () => {
  const { pool, disposed, visit } = poolOf(1);
  visit("small");
  pool.show("large", container).memory = HIDDEN_BUDGET + 1;
  pool.hide("large", container);
  expect(disposed).toEqual(["large"]);
});

test("a visible view is kept whatever it takes or receives", () => {
  const { pool, disposed, visit } = poolOf(HIDDEN_BUDGET * 2);
  pool.show("shown", container);
  pool.grew("shown", HIDDEN_FLOOD_BYTES * 2);
  visit("hidden");
  expect(disposed).toEqual(["hidden"]);
  expect([...pool.shown.value]).toEqual(["shown"]);
});

test("a hidden view that grows past the budget goes", () => {
  const { pool, disposed } = poolOf(1);
  const view = pool.show("a", container);
  pool.hide("a", container);
  view.memory = HIDDEN_BUDGET + 1;
  pool.grew("a", 1);
  expect(disposed).toEqual(["a"]);
});

test("steady output keeps a hidden view, and a flood does not", () => {
  vi.useFakeTimers();
  const { pool, disposed, visit } = poolOf(1);
  visit("a");
  for (let second = 0; second < 60; second++) {
    pool.grew("a", 40_000);
    vi.advanceTimersByTime(1000);
  }
  expect(disposed).toEqual([]);
  pool.grew("a", HIDDEN_FLOOD_BYTES + 1);
  expect(disposed).toEqual(["a"]);
});

test("a view that has moved is not hidden by the place that it left", () => {
  const { pool } = poolOf(1);
  pool.show("a", container);
  pool.show("a", {} as HTMLElement);
  pool.hide("a", container);
  expect(pool.shown.value.has("a")).toBe(true);
});

test("the views of closed terminals go", () => {
  const { pool, disposed, visit } = poolOf(1);
  visit("open", "closed");
  pool.keepOnly(new Map([["open", {}]]));
  expect(disposed).toEqual(["closed"]);
});
