import { expect, test } from "vitest";
import { hostList, settled, windowOnBox } from "../../testkit";
import type { Workspace } from "../types";

/** A window with a host, whose memory answers each save only when the test says so. */
async function openWith(...folded: string[]) {
  const { win, box } = windowOnBox();
  const saves: { width: number; folded: string[]; answer(): void }[] = [];
  await win.sidebar.keepIn({
    RecallSidebar: async () => ({ width: 0, folded }),
    RememberSidebar: (layout) => new Promise((answer) => saves.push({ ...layout, answer })),
  });
  return { win, sidebar: win.sidebar, box, saves };
}

const shop = { id: "shop", parentId: "" } as Workspace;

test("folding all folds a machine only if it has no headings of its own", async () => {
  const { sidebar, box } = await openWith();
  box.apply({ type: "workspaces", workspaces: [shop] });
  sidebar.foldAll();
  expect([...sidebar.folded.value]).toEqual(["host:", "group:box:shop", "group:box:"]);
  expect(sidebar.hasUnfolded).toBe(false);
});

test("a tab's group is its machine while that is folded", async () => {
  const { sidebar, box } = await openWith();
  box.apply({ type: "workspaces", workspaces: [shop] });
  const tab = box.tabOf("x") ?? expect.unreachable("The host has no tab.");
  expect(sidebar.foldOf(tab)).toBe("group:box:");
  sidebar.setFolded("host:box", true);
  expect(sidebar.foldOf(tab)).toBe("host:box");
});

test("the fold of a workspace that is gone is forgotten, but not that of a host which has not answered yet", async () => {
  const { win, sidebar } = await openWith("group:box:gone", "group:attic:shop");
  win.hosts.local.apply(hostList("box", { name: "attic", state: "connecting" }));
  sidebar.setFolded("host:", true);
  expect([...sidebar.folded.value]).toEqual(["group:attic:shop", "host:"]);
});

test("a save waits for the one before it, so that the last change is the one that lasts", async () => {
  const { sidebar, saves } = await openWith();
  sidebar.resize(250);
  await settled();
  sidebar.resize(260);
  await settled();
  expect(saves.map(({ width }) => width)).toEqual([250]);
  saves[0]?.answer();
  await settled();
  expect(saves.map(({ width }) => width)).toEqual([250, 260]);
});
