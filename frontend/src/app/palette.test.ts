import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ranker } from "../features/palette/rank";
import { CONTENTS } from "../features/settings/contents";
import type * as api from "../model/types";
import type { Choice, Menu } from "../model/window/overlays";
import { fakeSockets, hostList, layout, snapshot, terminal, windowOnBox } from "../testkit";
import { buildCommands, type Parts, table } from "./commands";
import { Menus } from "./menus";

const workspace = (name: string, facts: Partial<api.Workspace>) =>
  ({ id: name, name, folder: `/${name}`, branch: name, status: "", parentId: "", ...facts }) as api.Workspace;

const STRAY = { id: "stray", name: "stray", folder: "/stray" } as api.OtherWorktree;
const WORKSPACES = [
  workspace("shop", { branch: "main", otherWorktrees: [STRAY] }),
  workspace("other", { parentId: "shop", target: "main" }),
  workspace("topic", { parentId: "shop", target: "main" }),
];

/** The real commands, menus and palette of a window that shows a tab of the worktree "topic". */
function openWindow(facts: Partial<api.Terminal> = {}, panes = "ab") {
  vi.stubGlobal("document", { querySelector: () => null });
  onTestFinished(() => void vi.unstubAllGlobals());
  fakeSockets();
  const { win } = windowOnBox();
  const { hosts } = win;
  const host = hosts.local;
  host.connection.status.value = { kind: "connected" };
  host.apply(snapshot(panes, "c"));
  host.apply(hostList("box", { name: "attic", state: "needs_login" }));
  host.apply({ type: "workspaces", workspaces: WORKSPACES });
  const { tabs, ...rest } = layout(panes, "c");
  host.apply({
    type: "layout",
    layout: { ...rest, reopenable: 1, tabs: tabs.map((tab) => ({ ...tab, workspaceId: "topic" })) },
  });
  for (const [id, title] of Object.entries({ a: "bash", b: "fix search index", c: "new table styles" })) {
    const usual = { title, cwd: "/topic", workspaceId: "topic", ...facts };
    if (`${panes}c`.includes(id)) host.apply({ type: "terminal", terminal: terminal(id, usual) });
  }
  win.selection.select("a");
  const view = { xterm: { hasSelection: () => true } };
  const views = { shown: { value: new Set(["a"]) }, get: () => view };
  const parts = { hosts, win, views } as unknown as Parts;
  const commands = buildCommands(parts, false);
  const openPalette = () => {
    commands.get("view.palette").run();
    const overlay = win.overlays.current.value;
    return overlay?.kind === "picker" ? ranker(overlay.choices) : expect.unreachable("No palette has opened.");
  };
  let rank: ReturnType<typeof openPalette> | undefined;
  const find = (text: string): Choice[] => {
    rank ??= openPalette();
    return rank(text);
  };
  return { win, host, find, menus: new Menus(win, commands, parts.views) };
}

const named = (choice: Choice | undefined) => choice && [choice.label, choice.detail].filter(Boolean).join(" @ ");

test.each(
  Object.entries({
    "new tab": "New terminal",
    "tab new": "New terminal",
    "open a terminal": "New terminal",
    "rename tab": "Rename…",
    "rename the workspace": "Rename workspace…",
    "close tab": "Close tab",
    "TAB close": "Close tab",
    "kill tab": "Close tab",
    "close pane": "Close terminal",
    "undo close": "Reopen closed tab",
    search: "Find",
    split: "Split right",
    "split hor": "Split down",
    sr: "Split right",
    zoom: "Zoom or unzoom pane",
    "zoom in": "Larger text",
    "zoom out": "Smaller text",
    "font bigger": "Larger text",
    quit: "Quit and stop all terminals",
    preferences: "Settings",
    pref: "Settings",
    "collapse all": "Fold all groups",
    "delete workspace": "Remove workspace…",
    diff: "Review changes",
    ssh: "Add a host…",
    font: "Font @ Settings · Appearance",
    "font size": "Size @ Settings · Appearance",
    theme: "Theme @ Settings · Appearance",
    "dark mode": "Theme @ Settings · Appearance",
    hooks: "Enable terminal agent hooks @ Settings · Terminals",
    keys: "Keys @ Settings",
    shortcuts: "Keys @ Settings",
    "settings appearance": "Appearance @ Settings",
    "new tab in shop": "New terminal @ shop",
    "merge other": "Merge into main… @ other",
    "remove worktree": "Remove worktree… @ topic",
    "search index": "fix search index @ shop · topic · /topic",
    topic: "bash @ shop · topic · /topic",
    "next agent": "Go to the terminal that needs you",
  }),
)("“%s” finds %s first", (text, first) => expect(named(openWindow().find(text)[0])).toBe(first));

test("a tab is found by the port that it listens on", () => {
  expect(openWindow({ ports: [{ port: 3000 }] }).find(":3000")[0]?.label).toBe("bash");
});

test("with nothing typed, the palette lists only tabs and what can be done now", () => {
  const all = openWindow().find("");
  expect(all.slice(0, 4).map(({ label }) => label)).toEqual([
    "bash",
    "fix search index",
    "new table styles",
    table["attention.next"].title,
  ]);
  expect(all.filter(({ unavailable, onRequest }) => unavailable || onRequest)).toEqual([]);
});

test("a command is not listed again for each workspace", () => {
  const places = openWindow()
    .find("new terminal")
    .filter(({ label }) => label === "New terminal")
    .map(({ detail }) => detail);
  expect(places).toEqual([undefined, "box"]);
});

test("a command that does not apply comes last, unless it is named in full", () => {
  const { find } = openWindow({}, "a");
  expect(find("zoom")[0]).toMatchObject({ label: "Larger text" });
  expect(find("zoom").at(-1)).toMatchObject({ label: "Zoom or unzoom pane", unavailable: true });
  expect(find("resume")[0]).toMatchObject({ label: "Resume", unavailable: true });
});

describe("each label finds its command", () => {
  /** The labels that are not their command's title. */
  const COMMAND_OF: Record<string, keyof typeof table> = {
    "Mark as read": "attention.unread",
    "Mark as unread": "attention.unread",
    "Mark this pane as read": "attention.unread",
    "Mark this pane as unread": "attention.unread",
    Mute: "attention.mute",
    Unmute: "attention.mute",
    "Mute this pane": "attention.mute",
    "Unmute this pane": "attention.mute",
    "Move to a workspace…": "workspace.moveTab",
    Continue: "agent.continue",
  };
  const SITUATIONS: Record<string, Partial<api.Terminal>> = {
    "at rest": {},
    "unread and muted": { attention: "finished", muted: true },
    limited: { agent: "claude", limitedUntil: "2999-01-01T00:00:00Z" },
    "after a limit": { agent: "claude", limitedUntil: "2000-01-01T00:00:00Z" },
    "about to continue": { agent: "claude", limitedUntil: "2999-01-01T00:00:00Z", willContinue: true },
  };

  /** A menu that is added to Menus does not compile until it is here. */
  function everyMenu({ menus, host, win }: ReturnType<typeof openWindow>): Record<keyof Menus, Menu[]> {
    const tab = win.selection.activeTab.value ?? expect.unreachable("No tab is selected.");
    const active = win.selection.active.value ?? expect.unreachable("No terminal is selected.");
    return {
      main: [menus.main()],
      text: [menus.text()],
      pane: [menus.pane()],
      // The sidebar makes way for a terminal beside the dashboard.
      tab: win.selection.peeked.value
        ? []
        : [undefined, host.workspace("topic")].map((worktree) => menus.tab(host, tab, active, worktree)),
      workspace: WORKSPACES.map((one) => menus.workspace(host, one)),
      otherWorktree: [menus.otherWorktree(host, STRAY)],
      host: win.hosts.remote.value.map(menus.host),
    };
  }

  function expectFound(window: ReturnType<typeof openWindow>): void {
    const labels = new Set(
      Object.values(everyMenu(window)).flatMap((menus) => menus.flat(2).map(({ label }) => label)),
    );
    expect(labels.size).toBeGreaterThan(25);
    labels.delete(table["view.palette"].title);
    for (const label of labels) {
      const id = COMMAND_OF[label];
      const [first] = window.find(label);
      expect.soft(first?.label, `“${label}” finds`).toBe(id ? table[id].title : label);
      expect.soft(first?.unavailable, `“${label}” cannot be chosen`).toBeFalsy();
    }
  }

  test.each(Object.entries(SITUATIONS))("in the menus of a terminal that is %s", (_, facts) => {
    for (const panes of ["a", "ab"]) expectFound(openWindow(facts, panes));
  });

  test("in the menus of a terminal beside the dashboard", () => {
    const window = openWindow();
    window.win.selection.openPage({ title: "Dashboard", peeks: true });
    window.win.selection.peek("a");
    expectFound(window);
  });

  test("in the menu bar of macOS", () => {
    const source = readFileSync(new URL("../../../app/menu_darwin.go", import.meta.url), "utf8");
    const items = [...source.matchAll(/\bitem\("(.*)", "(.*)"\)/g)].filter(([, , id]) => id !== "view.palette");
    expect(items.length).toBeGreaterThan(10);
    const { find } = openWindow();
    for (const [, label = "", id] of items) {
      const title = Object.entries(table).find(([other]) => other === id)?.[1].title;
      expect.soft(find(label)[0]?.label, `“${label}” finds`).toBe(title);
    }
  });

  test("for the title of every command", () => {
    const { find } = openWindow();
    const titles = Object.values(table)
      .map(({ title }) => title)
      .filter((title) => title !== table["view.palette"].title);
    expect(titles.map((title) => find(title)[0]?.label)).toEqual(titles);
  });
});

test("the palette knows every setting that has a control, and no other", () => {
  const folder = new URL("../features/settings/", import.meta.url);
  const source = readdirSync(folder)
    .filter((name) => name.endsWith(".tsx"))
    .map((name) => readFileSync(new URL(name, folder), "utf8"))
    .join("");
  const controls = [...source.matchAll(/\bname="\w+"\s+label="(.*?)"/g)].map(([, label = ""]) => label);
  const known = Object.values(CONTENTS).flatMap(({ rows }) => Object.keys(rows));
  expect(controls.length).toBeGreaterThan(20);
  expect(controls.filter((label) => !known.includes(label))).toEqual([]);
  expect(known.filter((label) => !source.includes(`label="${label}"`))).toEqual([]);
});
