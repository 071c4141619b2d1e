import { openPalette } from "../features/palette/open";
import { focusNeighbour, moveDivider, rearrange, splitPane } from "../features/panes/actions";
import { copySelection, pasteClipboard } from "../features/terminal/clipboard";
import { pickLink } from "../features/terminal/links";
import type { TerminalView } from "../features/terminal/view";
import * as workspaces from "../features/workspaces/actions";
import { closeTab, closeTerminal } from "../model/actions/closing";
import { toggleMute, toggleUnread } from "../model/actions/marks";
import { rerun, resume, resumeAll } from "../model/actions/resume";
import * as tabs from "../model/actions/tabs";
import type { Side } from "../model/tree";
import type { Settings, Tab, Terminal, Workspace } from "../model/types";
import type { Bindable } from "../model/window/keymap";
import { DEFAULT_FONT_SIZE, stepFontSize } from "../ui/theme/fonts";
import type { Heed } from "./heed";
import { closeWindow, quitAndStop, restartDaemon } from "./lifecycle";
import * as navigation from "./navigation";

/** Gives the action, or nothing when the command has nothing to act on. */
type Prepare = (heed: Heed) => (() => unknown) | undefined;

export interface Command extends Bindable {
  prepare: Prepare;
  /** More words that find it in the palette. */
  alsoCalled?: string;
  /** Runs again while its key is held. */
  repeats?: boolean;
  /** Leaves its key to a text field that has the keyboard. */
  editsText?: boolean;
  /** Works with no daemon. */
  offline?: boolean;
}

function on<Subject>(find: (heed: Heed) => Subject | undefined | null | false) {
  return (run: (heed: Heed, subject: Subject) => unknown): Prepare =>
    (heed) => {
      const subject = find(heed);
      return subject ? () => run(heed, subject) : undefined;
    };
}

const always =
  (run: (heed: Heed) => unknown): Prepare =>
  (heed) =>
  () =>
    run(heed);
const onTab = on<Tab>(({ store }) => store.selectedTab.value);
/** Settings and the dashboard hide the selected tab, and nothing may be done to what the user cannot see. */
const shownTab = ({ store }: Heed) => (store.page.value === "terminals" ? store.selectedTab.value : undefined);
const onShownTab = on<Tab>(shownTab);
const onSplit = on<Tab>((heed) => shownTab(heed)?.root.split && shownTab(heed));
const onShown = on<Terminal>(({ store, views }) => views.shown.value.has(store.activeId.value) && store.active.value);
const onHeld = on<string>(({ store, input }) => input.holds.of(store.activeId.value) && store.activeId.value);
const onTerminal = on<Terminal>(({ store }) => store.active.value);
const onOffer = on<Terminal>(({ store }) => store.active.value?.resume && store.active.value);
const onWorkspace = on<Workspace>(({ store }) => store.workspace(store.selectedTab.value?.workspaceId));
const onView = on<TerminalView>(
  ({ store, views }) => views.shown.value.has(store.activeId.value) && views.get(store.activeId.value),
);
const onCoveringPage = on(({ store }) => store.page.value !== "terminals" && store.page.value);
const change = (patch: (settings: Settings) => Partial<Settings>) =>
  always(({ client, store }) => client.changeSettings(patch(store.settings)));

function goToTab(number: number): Command {
  const prepare = on<Tab>(({ store }) => store.tabs.value[number - 1])(tabs.showTab);
  return { title: `Go to tab ${number}`, key: `Alt+${number}`, mac: `Cmd+${number}`, prepare };
}

function focusPane(side: Side, title: string): Command {
  return {
    title,
    key: `Mod+${side}`,
    mac: `Cmd+Alt+${side}`,
    prepare: onSplit((heed, tab) => focusNeighbour(heed, tab, side)),
  };
}

function resizePane(side: Side): Command {
  const prepare = onSplit((heed, tab) => moveDivider(heed, tab, side));
  return { title: `Move divider ${side}`, key: `Alt+Shift+${side}`, mac: `Ctrl+Cmd+${side}`, repeats: true, prepare };
}

// biome-ignore format: one command a line reads as the table that it is
const table = {
  "view.palette": { title: "Command palette", key: "Mod+P", prepare: always(openPalette) },
  "attention.next": { title: "Go to the terminal that needs you", key: "Mod+J", prepare: always(navigation.goToMostUrgent) },
  "view.dashboard": { title: "Dashboard", key: "Mod+O", prepare: always((heed) => navigation.togglePage(heed, "dashboard")) },
  "view.settings": { title: "Settings", key: "Ctrl+,", mac: "Cmd+,", prepare: always((heed) => navigation.togglePage(heed, "settings")) },
  "view.sidebar": { title: "Collapse or expand the sidebar", key: "Mod+B", prepare: change((s) => ({ sidebarCollapsed: !s.sidebarCollapsed })) },
  "view.list": { title: "Move the keyboard to the list", key: "Mod+L", prepare: always(navigation.focusList) },
  "view.notice": { title: "Move the keyboard to a notice", prepare: on(() => document.querySelector(".notice button"))(navigation.focusNotice) },

  "tab.new": { title: "New terminal", key: "Mod+T", prepare: always(tabs.newTab) },
  "tab.close": { title: "Close terminal", alsoCalled: "pane", key: "Mod+W", prepare: (heed) => onCoveringPage(navigation.togglePage)(heed) ?? onShown(closeTerminal)(heed) },
  "tab.closeAll": { title: "Close tab", key: "Mod+Alt+W", prepare: onShownTab(closeTab) },
  "tab.reopen": { title: "Reopen closed tab", key: "Mod+Alt+T", mac: "Cmd+Shift+T", prepare: on(({ store }) => store.layout.value.reopenable)(tabs.reopenTab) },
  "tab.rename": { title: "Rename…", key: "Mod+R", prepare: onShown(tabs.rename) },
  "tab.next": { title: "Next tab", key: "Ctrl+PageDown", mac: "Cmd+Shift+]", repeats: true, prepare: onTab((heed, tab) => tabs.stepTab(heed, tab, 1)) },
  "tab.previous": { title: "Previous tab", key: "Ctrl+PageUp", mac: "Cmd+Shift+[", repeats: true, prepare: onTab((heed, tab) => tabs.stepTab(heed, tab, -1)) },
  "tab.lastUsed": { title: "Last used tab", key: "Ctrl+Tab", prepare: on<string>(({ store }) => store.lastUsedElsewhere())(({ store }, id) => store.open(id)) },
  "tab.moveUp": { title: "Move tab up", key: "Mod+PageUp", prepare: onTab((heed, tab) => tabs.nudgeTab(heed, tab, -1)) },
  "tab.moveDown": { title: "Move tab down", key: "Mod+PageDown", prepare: onTab((heed, tab) => tabs.nudgeTab(heed, tab, 1)) },
  "tab.1": goToTab(1),
  "tab.2": goToTab(2),
  "tab.3": goToTab(3),
  "tab.4": goToTab(4),
  "tab.5": goToTab(5),
  "tab.6": goToTab(6),
  "tab.7": goToTab(7),
  "tab.8": goToTab(8),
  "tab.last": { title: "Go to the last tab", key: "Alt+9", mac: "Cmd+9", prepare: on<Tab>(({ store }) => store.tabs.value.at(-1))(tabs.showTab) },

  "pane.splitRight": { title: "Split right", key: "Mod+D", prepare: onTerminal((heed, { id }) => splitPane(heed, id, "right")) },
  "pane.splitDown": { title: "Split down", key: "Mod+S", mac: "Cmd+Shift+D", prepare: onTerminal((heed, { id }) => splitPane(heed, id, "down")) },
  "pane.zoom": { title: "Zoom or unzoom pane", key: "Mod+Z", mac: "Cmd+Shift+Enter", prepare: onSplit((heed, tab) => rearrange(heed, tab, { zoomed: !tab.zoomed })) },
  "pane.left": focusPane("left", "Go to the pane on the left"),
  "pane.right": focusPane("right", "Go to the pane on the right"),
  "pane.up": focusPane("up", "Go to the pane above"),
  "pane.down": focusPane("down", "Go to the pane below"),
  "divider.left": resizePane("left"),
  "divider.right": resizePane("right"),
  "divider.up": resizePane("up"),
  "divider.down": resizePane("down"),

  "edit.copy": { title: "Copy", key: "Mod+C", editsText: true, prepare: onView(copySelection) },
  "edit.paste": { title: "Paste", key: "Mod+V", editsText: true, prepare: onView(pasteClipboard) },
  "edit.selectAll": { title: "Select all", key: "Mod+A", editsText: true, prepare: onView((_, { xterm }) => xterm.selectAll()) },
  "edit.find": { title: "Find", key: "Mod+F", prepare: onView(navigation.openFind) },
  "edit.openLink": { title: "Open a link on the screen…", key: "Mod+Y", prepare: onView(pickLink) },
  "keys.release": { title: "Type here again", key: "Mod+K", mac: "Cmd+Shift+K", prepare: onHeld(({ input }, id) => input.holds.release(id)) },
  "scroll.top": { title: "Scroll to the top", key: "Mod+Home", editsText: true, prepare: onView((_, { xterm }) => xterm.scrollToTop()) },
  "scroll.bottom": { title: "Scroll to the bottom", key: "Mod+End", editsText: true, prepare: onView((_, { xterm }) => xterm.scrollToBottom()) },
  "font.larger": { title: "Larger text", key: "Ctrl+=", mac: "Cmd+=", prepare: change((s) => ({ fontSize: stepFontSize(s.fontSize, 1) })) },
  "font.smaller": { title: "Smaller text", key: "Ctrl+-", mac: "Cmd+-", prepare: change((s) => ({ fontSize: stepFontSize(s.fontSize, -1) })) },
  "font.reset": { title: "Default text size", key: "Ctrl+0", mac: "Cmd+0", prepare: change(() => ({ fontSize: DEFAULT_FONT_SIZE })) },

  "agent.new": { title: "New agent here…", key: "Mod+N", prepare: always(workspaces.newAgent) },
  "agent.newInWorktree": { title: "New agent in a worktree…", key: "Mod+G", prepare: always(workspaces.newAgentInWorktree) },
  "agent.resume": { title: "Resume", key: "Mod+Enter", prepare: onOffer(resume) },
  "agent.resumeAll": { title: "Resume all", key: "Mod+Alt+Enter", prepare: on(({ store }) => store.resumable.value.length)(resumeAll) },
  "agent.declineResume": { title: "Decline to resume", prepare: onOffer(({ client }, { id }) => client.declineResume(id)) },
  "tab.rerun": { title: "Run again", prepare: on<Terminal>(({ store }) => Boolean(store.active.value?.rerun) && store.active.value)(rerun) },
  "agent.message": { title: "Send a message…", key: "Mod+M", mac: "Cmd+Shift+M", prepare: onTerminal(navigation.openMessages) },
  "attention.unread": { title: "Mark as unread or read", key: "Mod+X", mac: "Cmd+Shift+U", prepare: onShown(toggleUnread) },
  "attention.mute": { title: "Mute or unmute", key: "Mod+Alt+M", mac: "Ctrl+Cmd+M", prepare: onShown(toggleMute) },
  "attention.doNotDisturb": { title: "Do not disturb", key: "Mod+Alt+D", mac: "Ctrl+Cmd+N", prepare: change((s) => ({ doNotDisturb: !s.doNotDisturb })) },

  "workspace.add": { title: "Add a workspace…", key: "Mod+Alt+N", prepare: always(workspaces.addFolder) },
  "workspace.fromTab": { title: "Make a workspace of this project", prepare: onTerminal(workspaces.addFromTerminal) },
  "workspace.moveTab": { title: "Move tab to a workspace…", prepare: onTab(workspaces.moveTab) },
  "workspace.rename": { title: "Rename workspace…", prepare: onWorkspace(workspaces.rename) },
  "workspace.setup": { title: "Worktree set-up command…", prepare: onWorkspace(workspaces.editSetup) },
  "workspace.remove": { title: "Remove workspace…", prepare: onWorkspace(workspaces.remove) },

  "app.restartDaemon": { title: "Restart the daemon…", prepare: always(restartDaemon) },
  "app.closeWindow": { title: "Close window", key: "Mod+Q", mac: "Cmd+Shift+W", offline: true, prepare: always(closeWindow) },
  "app.quit": { title: "Quit and stop all terminals", key: "Mod+Alt+Q", prepare: always(quitAndStop) },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof table;

/** Every action, with its default keys. The palette, the menus, Settings and docs/keys.md all follow this. */
export const commands: Record<CommandId, Command> = table;

export const commandIds = Object.keys(table) as CommandId[];

export function isCommandId(id: string): id is CommandId {
  return Object.hasOwn(table, id);
}
