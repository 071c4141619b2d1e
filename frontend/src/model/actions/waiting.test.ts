import { describe, expect, test, vi } from "vitest";
import { fakeAnswers, fakeTimers, snapshot, terminal, windowOnBox } from "../../testkit";
import { NOTICEABLE_MS, PATIENCE_MS } from "../window/input/ahead";
import type { WindowState } from "../window/state";
import { newTab } from "./tabs";

/** Unlike vi.waitFor, this moves no fake clock, so a slow machine cannot use up the wait. */
function selected({ selection }: WindowState, id: string): Promise<void> {
  return new Promise((resolve) => selection.selectedId.subscribe((now) => now === id && resolve()));
}

/** A new tab has been asked of a host whose link stalls. */
async function stalled() {
  fakeTimers();
  const asked = fakeAnswers();
  const parts = windowOnBox();
  const { win, box } = parts;
  const opening = newTab(box, win);
  await vi.advanceTimersByTimeAsync(NOTICEABLE_MS);
  async function answer() {
    box.apply(snapshot("x", "y"));
    asked[0]?.answer(terminal("y"));
    await vi.advanceTimersByTimeAsync(PATIENCE_MS);
    await opening;
  }
  return { ...parts, asked, opening, answer };
}

describe("a terminal that a host is slow to open", () => {
  test("gets the keys of a user who waits for it", async () => {
    const { win, box, typed, asked, opening } = await stalled();
    expect(win.overlays.toast.value?.text).toBe("Waiting for box…");
    expect(win.gate.admit("x", "ls\r")).toBe(false);
    box.apply(snapshot("x", "y"));
    asked[0]?.answer(terminal("y"));
    await selected(win, "y");
    win.focus.request(undefined);
    await opening;
    expect(typed).toEqual(["y: ls\r"]);
    expect(win.overlays.toast.value).toBeUndefined();
  });

  test("gets neither keys nor the selection once the user has gone to another tab", async () => {
    const { win, typed, answer } = await stalled();
    win.gate.command(() => win.selection.open("m"));
    await vi.advanceTimersByTimeAsync(1);
    expect(win.selection.selectedId.value).toBe("m");
    expect(win.gate.admit("m", "make deploy\r")).toBe(true);
    await answer();
    expect(win.selection.selectedId.value).toBe("m");
    expect(typed).toEqual([]);
  });

  test("is not shown after the keyboard was given back", async () => {
    const { win, answer } = await stalled();
    await vi.advanceTimersByTimeAsync(PATIENCE_MS);
    await answer();
    expect(win.selection.selectedId.value).toBe("x");
  });

  test("has its failure told, also to a user who has left", async () => {
    const { win, asked, opening } = await stalled();
    win.gate.attended();
    await opening;
    asked[0]?.answer({ error: "box did not answer" }, 502);
    await vi.waitFor(() => expect(win.overlays.toast.value?.text).toBe("The host box did not answer"));
  });
});

test("keys that are typed ahead follow a command among them to its tab", async () => {
  const asked = fakeAnswers();
  const { win, box, typed } = windowOnBox();
  fakeTimers();
  const opening = newTab(box, win);
  win.gate.admit("x", "uptime\r");
  win.gate.command(() => win.selection.open("m"));
  win.gate.admit("x", "make deploy\r");
  box.apply(snapshot("x", "y"));
  asked[0]?.answer(terminal("y"));
  await selected(win, "y");
  win.focus.request(undefined);
  await opening;
  expect(typed).toEqual(["y: uptime\r", "m: make deploy\r"]);
});
