import { signal } from "@preact/signals";
import { describe, expect, test, vi } from "vitest";
import { fakeAnswers, fakeTimers, hostList, layout, newHosts, snapshot, terminal } from "../../testkit";
import { RETURN_MS, returnToHost } from "../window/returnToHost";
import { WindowState } from "../window/state";
import { closeTerminal } from "./closing";
import { hostToReopenOn, newTab, stepTab } from "./tabs";

function storageOf(stored: Map<string, string>) {
  return {
    getItem: (key: string) => stored.get(key) ?? null,
    setItem: (key: string, value: string) => stored.set(key, value),
    removeItem: (key: string) => stored.delete(key),
  };
}

/** A window with these local tabs, and the host "box", which has not been heard from. */
function windowOn(tabs: string[], stored = new Map<string, string>()) {
  const { hosts, local, named } = newHosts();
  const win = new WindowState(hosts, { shown: signal(new Set()), get: () => undefined }, storageOf(stored));
  returnToHost(win, () => storageOf(stored));
  const first = snapshot(...tabs);
  local.apply({ ...first, snapshot: first.snapshot && { ...first.snapshot, hosts: hostList("box").hosts } });
  return { win, local, box: named("box"), stored, selected: () => win.selection.selectedId.value };
}

describe("the selection", () => {
  test.each([[["m"]], [[]]])("is not moved by a host, with the local tabs %j", (tabs) => {
    const { win, box, selected } = windowOn(tabs);
    box.apply(snapshot("a", "x"));
    box.apply({ type: "layout", layout: { ...layout("x", "a"), selectedTabId: "X" } });
    expect(selected()).toBe(tabs[0] ?? "");
    expect(win.focus.wanted.value).toBeUndefined();
  });

  test("does not go back to a tab that a host brings back", () => {
    const { win, box, selected } = windowOn(["m"]);
    box.apply(snapshot("x"));
    win.selection.open("x");
    box.apply(snapshot());
    box.apply(snapshot("x"));
    expect(selected()).toBe("m");
  });

  test("lands, with the next key in doubt, when its host is removed", () => {
    const { win, local, box } = windowOn(["m"]);
    box.apply(snapshot("x"));
    win.selection.open("x");
    local.apply(hostList());
    expect(win.selection.landing).toMatchObject({ id: "m", from: "x" });
  });

  test("steps through the tabs of all hosts, also from none", () => {
    const { win, box, selected } = windowOn([]);
    box.apply(snapshot("x", "y"));
    stepTab(win, -1);
    expect(selected()).toBe("y");
    stepTab(win, 1);
    expect(selected()).toBe("x");
  });
});

describe("a new window", () => {
  function afterOneOnTheHost() {
    const last = windowOn(["m"]);
    last.box.apply(snapshot("x", "y"));
    last.win.selection.open("y");
    last.win.drafts.set("x", "begun");
    return windowOn(["m"], last.stored);
  }

  test("goes on to the host's tab that the last one showed, and has its drafts", () => {
    const { win, box, selected } = afterOneOnTheHost();
    box.apply(snapshot("x", "y"));
    expect(selected()).toBe("y");
    expect(win.drafts.of("x")).toBe("begun");
  });

  test.each<[string, (next: ReturnType<typeof windowOn>) => unknown]>([
    ["the user has typed", ({ win }) => win.gate.admit("m", "l")],
    ["the user has clicked", ({ win }) => win.gate.attended()],
    ["the host is late", () => vi.advanceTimersByTime(RETURN_MS)],
    ["the host is down", ({ local }) => local.apply(hostList({ name: "box", state: "connecting" }))],
  ])("stays on this machine if %s", (_, meanwhile) => {
    fakeTimers();
    const next = afterOneOnTheHost();
    meanwhile(next);
    next.box.apply(snapshot("x", "y"));
    expect(next.selected()).toBe("m");
  });
});

test("a host is not told of a local terminal, and cannot answer with one", async () => {
  const asked = fakeAnswers();
  const { win, box, selected } = windowOn(["m", "n"]);
  box.apply(snapshot());
  const opening = newTab(box, win);
  expect(asked[0]?.request.body).toBe("{}");
  asked[0]?.answer(terminal("n"));
  await expect(opening).rejects.toThrow("not its own");
  expect(selected()).toBe("m");
});

test("an account that cannot be read closes nothing", async () => {
  const asked = fakeAnswers();
  const { win, box } = windowOn(["m"]);
  const closing = closeTerminal(box, win, terminal("x"));
  asked[0]?.answer({ losses: [], notes: 7, token: "t" });
  await expect(closing).rejects.toThrow("Nothing was done");
  expect(asked).toHaveLength(1);
});

test("closed tabs reopen latest first, whichever host they were on", async () => {
  const asked = fakeAnswers();
  const { win, local, box } = windowOn(["m", "n"]);
  box.apply(snapshot("x", "y"));
  for (const [host, id, left] of [
    [local, "n", "m"],
    [box, "y", "x"],
  ] as const) {
    const closing = closeTerminal(host, win, terminal(id));
    asked.pop()?.answer({ losses: [], token: "" });
    await vi.waitFor(() => expect(asked).toHaveLength(1));
    asked.pop()?.answer({});
    await closing;
    host.apply({ type: "layout", layout: { ...layout(left), reopenable: 1 } });
  }
  expect(hostToReopenOn(win)).toBe(box);
  win.closings.take(box);
  expect(hostToReopenOn(win)).toBe(local);
});
