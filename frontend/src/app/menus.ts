import { addFromTerminal, moveTab } from "../features/workspaces/actions";
import { closeTab, closeTerminal } from "../model/actions/closing";
import { markRead, markUnread, setMuted } from "../model/actions/marks";
import { rename } from "../model/actions/tabs";
import { isUnseen } from "../model/mark";
import type { Tab, Terminal } from "../model/types";
import type { Menu, MenuItem } from "../model/window/overlays";
import { commandItems } from "./dispatch";
import type { Heed } from "./heed";

/** Reading and muting cover all the terminals, and marking as unread needs only the one. */
function markItems(heed: Heed, terminals: Terminal[], one: Terminal, suffix = ""): MenuItem[] {
  const muted = terminals.every((terminal) => terminal.muted);
  return [
    terminals.some(isUnseen)
      ? { label: `Mark${suffix} as read`, run: () => markRead(heed, terminals) }
      : { label: `Mark${suffix} as unread`, run: () => markUnread(heed, one) },
    { label: `${muted ? "Unmute" : "Mute"}${suffix}`, run: () => setMuted(heed, terminals, !muted) },
  ];
}

/** On the dashboard the close key leaves the page, so there the item is not that command. */
function closeItems(heed: Heed): MenuItem[] {
  const peeked = heed.store.peeked.value;
  return peeked
    ? [{ label: "Close terminal", run: () => closeTerminal(heed, peeked) }]
    : commandItems(heed, "tab.close");
}

export function textMenu(heed: Heed): Menu {
  const selected = heed.views.get(heed.store.activeId.value)?.xterm.hasSelection();
  return [
    [
      ...(selected ? commandItems(heed, "edit.copy") : []),
      ...commandItems(heed, "edit.paste", "edit.selectAll", "edit.find"),
    ],
    commandItems(heed, "pane.splitRight", "pane.splitDown", "pane.zoom"),
    closeItems(heed),
  ];
}

export function paneMenu(heed: Heed): Menu {
  const { store } = heed;
  const terminal = store.active.value;
  if (!terminal) return [];
  const peeked = store.peeked.value;
  const suffix = !peeked && store.selectedTab.value?.root.split ? " this pane" : "";
  return [
    [
      ...(peeked ? [{ label: "Go to its tab", run: () => store.open(terminal.id) }] : []),
      ...commandItems(heed, "tab.rename", "agent.message"),
      ...markItems(heed, [terminal], terminal, suffix),
    ],
    commandItems(heed, "edit.find", "edit.openLink", "pane.zoom"),
    closeItems(heed),
  ];
}

/** Acts on the tab without selecting it, which would clear its attention. */
export function tabMenu(heed: Heed, tab: Tab, terminal: Terminal): Menu {
  const terminals = heed.store.terminalsOf(tab);
  const makeWorkspace = { label: "Make a workspace of this project", run: () => addFromTerminal(heed, terminal) };
  return [
    [{ label: "Rename…", run: () => rename(heed, terminal) }, ...markItems(heed, terminals, terminal)],
    [{ label: "Move to a workspace…", run: () => moveTab(heed, tab) }, ...(terminal.relay ? [] : [makeWorkspace])],
    [{ label: "Close tab", run: () => closeTab(heed, tab) }],
  ];
}

export function appMenu(heed: Heed): Menu {
  return [
    commandItems(
      heed,
      "view.palette",
      "agent.new",
      "agent.newInWorktree",
      "workspace.add",
      "tab.reopen",
      "agent.resumeAll",
    ),
    commandItems(heed, "attention.doNotDisturb", "view.sidebar"),
    commandItems(heed, "app.closeWindow", "app.quit"),
  ];
}
