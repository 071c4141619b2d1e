import { effect } from "@preact/signals";
import { expect, test } from "vitest";
import { fakeRequests, layout, newHost, settled, snapshot, terminal } from "../../testkit";
import type { Workspace } from "../types";

function hostWith(...tabs: string[]) {
  const host = newHost();
  host.apply(snapshot(...tabs));
  return host;
}

test("a snapshot replaces all that was known", () => {
  const host = hostWith("a", "bc");
  host.apply(snapshot("d"));
  expect([...host.terminals.value.keys()]).toEqual(["d"]);
  expect([host.terminal("a"), host.tabOf("a"), host.tabOf("d")?.id]).toEqual([undefined, undefined, "D"]);
});

test("a reader of one terminal is woken only by that one", () => {
  const host = hostWith("a", "b");
  const seen: unknown[] = [];
  effect(() => void seen.push(host.terminal("a")?.state));
  host.apply({ type: "terminal", terminal: terminal("b", { state: "working" }) });
  host.apply({ type: "terminal", terminal: terminal("a", { state: "blocked" }) });
  host.apply({ type: "closed", terminalId: "a" });
  expect(seen).toEqual(["idle", "blocked", undefined]);
});

test("a tab counts once, however many of its panes need the user", () => {
  const host = hostWith("ab", "c");
  for (const id of "ab") host.apply({ type: "terminal", terminal: terminal(id, { attention: "finished" }) });
  expect(host.needingCount.value).toBe(1);
});

test("a list that has become empty arrives as no list", () => {
  const host = hostWith("a");
  host.apply({ type: "workspaces", workspaces: [{ id: "w", parentId: "" } as Workspace] });
  host.apply({ type: "workspaces" });
  expect(host.workspaces.value).toEqual([]);
});

test("an arrangement shows before the daemon answers, and stays once accepted", async () => {
  const requests = fakeRequests();
  const host = hostWith("ab");
  const zooming = host.rearrange("A", { zoomed: true });
  expect(host.tabOf("a")?.zoomed).toBe(true);
  await settled();
  requests[0]?.answer(204);
  await zooming;
  expect(host.tabOf("a")?.zoomed).toBe(true);
});

test("a refused arrangement is undone, with the drag that led to it", async () => {
  const requests = fakeRequests();
  const host = hostWith("ab");
  const dragged = (ratio: number) => ({ root: { ...host.tabOf("a")?.root, ratio } });
  host.preview("A", dragged(0.3));
  const dropping = host.rearrange("A", dragged(0.2));
  await settled();
  requests[0]?.answer(409);
  await expect(dropping).rejects.toThrow("No.");
  expect(host.layout.value).toEqual(layout("ab"));
});

test("undoing a refused arrangement keeps what the daemon has said since", async () => {
  const requests = fakeRequests();
  const host = hostWith("ab");
  const zooming = host.rearrange("A", { zoomed: true });
  await settled();
  host.apply({ type: "layout", layout: layout("a") });
  requests[0]?.answer(409);
  await expect(zooming).rejects.toThrow();
  expect(host.layout.value).toEqual(layout("a"));
});
