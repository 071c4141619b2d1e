import { expect, test, vi } from "vitest";
import { fakeTimers } from "../../testkit";
import type { Layout, Pane } from "../types";
import { Previews } from "./previews";

const halves = (ratio: number, second = "b"): Pane => ({
  split: "right",
  ratio,
  first: { terminalId: "a" },
  second: { terminalId: second },
});
const layoutOf = (root: Pane): Layout => ({
  tabs: [{ id: "t", workspaceId: "", root, activeTerminalId: "a", zoomed: false }],
  selectedTabId: "t",
  reopenable: 0,
});

function start() {
  fakeTimers();
  let shown = layoutOf(halves(0.5));
  return { previews: new Previews(shown, (layout) => (shown = layout)), ratio: () => shown.tabs[0]?.root.ratio };
}

test("the event for an earlier step takes no later step back, even after the last answer", () => {
  const { previews, ratio } = start();
  const steps = [0.55, 0.6, 0.65].map((to) => previews.add("t", { root: halves(to) }));
  for (const step of steps) step.accept();
  previews.tell(layoutOf(halves(0.55)));
  expect(ratio()).toBe(0.65);
  previews.tell(layoutOf(halves(0.65)));
  previews.tell(layoutOf(halves(0.2)));
  expect(ratio()).toBe(0.2);
});

test("a preview gives way to other panes at once, and to another client's change soon", () => {
  const { previews, ratio } = start();
  previews.add("t", { root: halves(0.7) });
  previews.tell(layoutOf(halves(0.4, "c")));
  expect(ratio()).toBe(0.4);
  previews.add("t", { root: halves(0.8, "c") }).accept();
  vi.runOnlyPendingTimers();
  expect(ratio()).toBe(0.4);
});
