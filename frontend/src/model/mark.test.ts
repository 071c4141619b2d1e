import { expect, test } from "vitest";
import { duration, shortPath, total } from "./describe";
import { attentionQueue, markOf, markOfRollUp, visitNext } from "./mark";
import type { Attention, State, Terminal } from "./types";

function terminal(id: string, state: State, attention: Attention, minute = 0): Terminal {
  return { id, state, attention, stateSince: new Date(minute * 60_000).toISOString() } as Terminal;
}

test("the queue follows the roll-up order, and then the longest wait", () => {
  const queue = attentionQueue([
    terminal("working", "working", "none"),
    terminal("finished", "idle", "finished"),
    terminal("seen", "blocked", "none"),
    terminal("failed", "idle", "failed"),
    terminal("asked later", "blocked", "needs_input", 9),
    terminal("asked first", "blocked", "needs_input", 2),
    terminal("idle", "idle", "none"),
  ]);
  expect(queue.map(({ id }) => id)).toEqual(["asked first", "asked later", "failed", "seen", "finished"]);
});

test("a terminal and a workspace with nothing to show are both idle", () => {
  expect([markOf(terminal("a", "idle", "none")), markOfRollUp("done")]).toEqual(["idle", "idle"]);
});

test("pressing on visits the whole queue before it comes back to a blocked terminal", () => {
  let terminals = [
    terminal("blocked", "blocked", "none"),
    terminal("a", "idle", "finished", 1),
    terminal("b", "idle", "finished", 2),
  ];
  let visited = ["elsewhere"];
  const press = () => {
    visited = visitNext(terminals, visited);
    terminals = terminals.map((each) => (each.id === visited.at(-1) ? { ...each, attention: "none" } : each));
    return visited.at(-1);
  };
  expect([press(), press(), press(), press(), press()]).toEqual(["blocked", "a", "b", "blocked", "blocked"]);
  expect(visitNext([], visited)).toEqual([]);
});

test.each([
  [-500, "0s", 1000],
  [59_400, "59s", 600],
  [61_000, "1m", 59_000],
  [3 * 3_600_000, "3h", 3_600_000],
])("%i ms reads as %s for %i ms more", (ms, label, holdsFor) => expect(duration(ms)).toEqual({ label, holdsFor }));

test("a total keeps its minutes", () => expect(total(119 * 60_000)).toBe("1h 59m"));

test("only a whole home folder becomes ~", () => {
  expect(["/home/a", "/home/a/b", "/home/ab"].map((path) => shortPath(path, "/home/a"))).toEqual([
    "~",
    "~/b",
    "/home/ab",
  ]);
});
