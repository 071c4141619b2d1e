import type { Heed } from "../app/heed";
import { commandItems } from "../commands/dispatch";
import type { Tab, Terminal } from "../daemon/types";
import { isUnseen } from "../status/mark";
import type { Menu } from "../ui/overlays";
import { addFromTerminal, moveTab } from "../workspaces/actions";
import { rename } from "./actions";
import { closeTab } from "./closing";
import { toggleMute, toggleUnread } from "./marks";

export function textMenu(heed: Heed): Menu {
  const selected = heed.views.get(heed.store.activeId.value)?.xterm.hasSelection();
  return [
    [
      ...(selected ? commandItems(heed, "edit.copy") : []),
      ...commandItems(heed, "edit.paste", "edit.selectAll", "edit.find"),
    ],
    commandItems(heed, "pane.splitRight", "pane.splitDown", "pane.zoom"),
    commandItems(heed, "tab.close"),
  ];
}

export function paneMenu(heed: Heed): Menu {
  return [
    commandItems(heed, "tab.rename", "agent.message", "attention.unread", "attention.mute"),
    commandItems(heed, "edit.find", "edit.openLink", "pane.zoom"),
    commandItems(heed, "tab.close"),
  ];
}

/** Acts on the tab without selecting it, which would clear its attention. */
export function tabMenu(heed: Heed, tab: Tab, terminal: Terminal): Menu {
  const unseen = heed.store.terminalsOf(tab).find(isUnseen);
  return [
    [
      { label: "Rename…", run: () => rename(heed, terminal) },
      { label: unseen ? "Mark as read" : "Mark as unread", run: () => toggleUnread(heed, unseen ?? terminal) },
      { label: terminal.muted ? "Unmute" : "Mute", run: () => toggleMute(heed, terminal) },
    ],
    [
      { label: "Move to a workspace…", run: () => moveTab(heed, tab) },
      { label: "Make a workspace of this project", run: () => addFromTerminal(heed, terminal) },
    ],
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
