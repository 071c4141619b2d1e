import { signal } from "@preact/signals";
import { describe, expect, test } from "vitest";
import { fakeRequests, layout, newHost, settled, snapshot, terminal } from "../../testkit";
import { Hosts } from "../host/hosts";
import type { View } from "../views";
import { saveSelection } from "./saveSelection";
import { WindowState } from "./state";

const LIST = { title: "List", peeks: true };
const PLAIN = { title: "Plain" };

function windowOn(tabs: string[], stored = new Map<string, string>()) {
  const host = newHost();
  const views = new Map<string, View>();
  const win = new WindowState(
    new Hosts(host),
    { shown: signal(new Set()), get: (id) => views.get(id) },
    {
      getItem: (key) => stored.get(key) ?? null,
      setItem: (key, value) => stored.set(key, value),
      removeItem: (key) => stored.delete(key),
    },
  );
  host.apply(snapshot(...tabs));
  const close = (id: string, ...left: string[]) => {
    host.apply({ type: "layout", layout: layout(...left) });
    host.apply({ type: "closed", terminalId: id });
  };
  return { ...win, host, stored, close };
}

describe("the selection", () => {
  test("begins where the daemon says, and is the window's own after that", () => {
    const { host, selection } = windowOn(["b", "a", "c"]);
    expect(selection.selectedId.value).toBe("a");
    selection.show("c");
    host.apply(snapshot("b", "a", "c"));
    host.apply({ type: "layout", layout: layout("d", "c", "b", "a") });
    expect(selection.selectedId.value).toBe("c");
  });

  test("stays in its tab when its pane closes", () => {
    const { selection, close } = windowOn(["ab", "c"]);
    selection.show("c");
    selection.show("b");
    close("b", "a", "c");
    expect(selection.selectedId.value).toBe("a");
  });

  test("goes to the tab used last when its own closes, and does not count that one as seen", () => {
    const { host, selection, keptMarks, close } = windowOn(["a", "b", "c"]);
    selection.show("b");
    selection.show("c");
    host.apply({ type: "terminal", terminal: terminal("b", { attention: "finished" }) });
    close("c", "a", "b");
    expect(selection.landing).toMatchObject({ id: "b", from: "c" });
    expect(keptMarks.has("b")).toBe(true);
    host.apply({ type: "terminal", terminal: terminal("b") });
    expect(keptMarks.has("b")).toBe(false);
  });

  test("lands when a script moves it, and not when the user does", () => {
    const { host, selection, focus } = windowOn(["a", "b"]);
    selection.show("b");
    expect(selection.landing).toBeUndefined();
    host.apply({ type: "select", terminalId: "a" });
    expect(selection.landing).toMatchObject({ id: "a", from: "b" });
    expect(focus.wanted.value).toEqual({ kind: "terminal", id: "a" });
  });
});

describe("a page", () => {
  test("that peeks shows a terminal beside itself, and leaves the selection alone", () => {
    const { selection, focus } = windowOn(["a", "b"]);
    selection.togglePage(LIST);
    selection.show("b");
    expect([selection.page.value, selection.activeId.value]).toEqual([LIST, "b"]);
    selection.togglePage(LIST);
    expect(selection.activeId.value).toBe("a");
    expect(focus.wanted.value).toEqual({ kind: "terminal", id: "a" });
  });

  test("gets the keyboard when its peek closes", () => {
    const { selection, focus, close } = windowOn(["a", "b"]);
    selection.openPage(LIST);
    selection.show("b");
    close("b", "a");
    expect(focus.wanted.value).toEqual({ kind: "page" });
  });

  test("that does not peek makes way for a terminal", () => {
    const { selection } = windowOn(["a", "b"]);
    selection.openPage(PLAIN);
    selection.show("b");
    expect([selection.showsTabs, selection.selectedId.value]).toEqual([true, "b"]);
  });
});

describe("a draft", () => {
  test("outlasts a reload", () => {
    const { drafts, stored } = windowOn(["a"]);
    drafts.set("a", "half a thought");
    expect(windowOn(["a"], stored).drafts.of("a")).toBe("half a thought");
  });

  test("goes with its terminal, and cannot be written after that", () => {
    const { drafts, stored, close } = windowOn(["a", "b"]);
    drafts.set("b", "secret");
    close("b", "a");
    expect([drafts.of("b"), stored.get("drafts")]).toEqual(["", "{}"]);
    drafts.set("b", "late");
    expect([drafts.of("b"), stored.get("drafts")]).toEqual(["", "{}"]);
  });

  test("goes when its terminal closed while the page was away", () => {
    const { drafts, stored } = windowOn(["a", "b"]);
    drafts.set("b", "secret");
    windowOn(["a"], stored);
    expect(stored.get("drafts")).toBe("{}");
  });
});

describe("the daemon is told", () => {
  async function saving(tabs = ["a", "b", "c", "d"]) {
    const requests = fakeRequests();
    const win = windowOn([]);
    saveSelection(win.host, win.selection);
    win.host.apply(snapshot(...tabs));
    await settled();
    /** Answers every request, and gives the terminals that they selected. */
    const told = async () => {
      await settled();
      for (const request of requests) {
        request.answer(204);
        await settled();
      }
      return requests.map(({ body }) => (body as { activeTerminalId: string }).activeTerminalId);
    };
    return { ...win, told, requests };
  }

  test("nothing that it has selected itself, which could overwrite its next choice", async () => {
    const { host, told } = await saving();
    host.apply({ type: "select", terminalId: "b" });
    host.apply({ type: "select", terminalId: "c" });
    expect(await told()).toEqual([]);
  });

  test("the user's first choice at once, and then only the latest", async () => {
    const { selection, told } = await saving();
    for (const id of "bcda") selection.show(id);
    expect(await told()).toEqual(["b", "a"]);
  });

  test("the pane that was chosen in a tab on the way, last and without selecting that tab", async () => {
    const { selection, told, requests } = await saving(["a", "bc"]);
    for (const id of "bca") selection.show(id);
    expect(await told()).toEqual(["b", "a", "c"]);
    expect(requests[2].body).toEqual({ activeTerminalId: "c" });
  });

  test("its own choice after all, if that crossed the user's", async () => {
    const { host, selection, told } = await saving();
    selection.show("b");
    host.apply({ type: "select", terminalId: "c" });
    expect(await told()).toEqual(["b", "c"]);
  });
});
