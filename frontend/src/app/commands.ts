import { openPalette } from "../features/palette/open";
import { focusNeighbour, moveDivider, splitPane, swapWithNeighbour } from "../features/panes/actions";
import { hasOtherColours, importTheme, resetColours } from "../features/settings/colours";
import { stepWidth } from "../features/sidebar/width";
import { copySelection, pasteClipboard, pastePrimary } from "../features/terminal/clipboard";
import type { Find } from "../features/terminal/find";
import { pickLink } from "../features/terminal/links";
import type { ViewPool } from "../features/terminal/pool";
import { copyLastOutput, jumpToPrompt, scrollToTop, selectAll } from "../features/terminal/prompts";
import type { TerminalView } from "../features/terminal/view";
import * as workspaces from "../features/workspaces/actions";
import * as worktrees from "../features/workspaces/worktrees";
import { closeTab, closeTerminal } from "../model/actions/closing";
import { pickForwardToStop } from "../model/actions/forwards";
import { canContinue } from "../model/actions/limits";
import { toggleMute, toggleUnread } from "../model/actions/marks";
import { makeTab, pickTabToBring, pickTabToJoin } from "../model/actions/panes";
import { pickPort, portsOf } from "../model/actions/ports";
import { hostToResumeOn, rerun, resume, resumeAll } from "../model/actions/resume";
import * as tabs from "../model/actions/tabs";
import type { Host } from "../model/host/host";
import type { Hosts } from "../model/host/hosts";
import type { Side } from "../model/tree";
import { type Command, Commands, type Description } from "../model/window/commands";
import type { ViewerSettings } from "../model/window/preferences";
import type { ReviewEdits } from "../model/window/review";
import type { WindowState } from "../model/window/state";
import type { Bridge } from "../platform/bridge";
import { DEFAULT_FONT_SIZE, stepFontSize } from "../ui/theme/fonts";
import { moreChoices } from "./choices";
import { addWorkspace } from "./hosts";
import type { NativeDialogs } from "./input/dialogs";
import { closeWindow, quitAndStop, restartDaemon } from "./lifecycle";
import { goToMostUrgent, openMessages } from "./navigation";
import { type PageRow, pageRows } from "./pages";

export interface Parts {
  hosts: Hosts;
  win: WindowState;
  bridge: Bridge;
  dialogs: NativeDialogs;
  views: ViewPool<TerminalView>;
  find: Find;
}

/** What commands act on. Each row hands its action only what that one asks for. */
interface Subjects extends Parts {
  /** The active terminal's. */
  host: Host;
  mac: boolean;
}

/** Gives the action, or nothing when the command has nothing to act on. */
type Prepare = (subjects: Subjects, all: Command[]) => (() => unknown) | undefined;

interface Row extends Description {
  prepare: Prepare;
  /** Works with no daemon. */
  offline?: boolean;
}

/** Makes commands that can run only while find gives them a target. */
function on<Target>(find: (subjects: Subjects) => Target | undefined | null | false) {
  return (run: (subjects: Subjects, target: Target) => unknown): Prepare =>
    (subjects) => {
      const target = find(subjects);
      return target ? () => run(subjects, target) : undefined;
    };
}

/** A page hides the selected tab, and nothing may be done to what the user cannot see. */
const shownTab = ({ win: { selection } }: Subjects) => (selection.showsTabs ? selection.activeTab.value : undefined);
const active = ({ win }: Subjects) => win.selection.active.value;
const isActiveShown = ({ win, views }: Subjects) => views.shown.value.has(win.selection.activeId.value);

const always = on(() => true);
const withTabs = on(({ hosts }) => hosts.tabs.value.length);
const onTab = on(({ win }) => win.selection.activeTab.value);
const onShownTab = on(shownTab);
const onSplit = on((subjects) => shownTab(subjects)?.root.split && shownTab(subjects));
const onTerminal = on(active);
const onShown = on((subjects) => isActiveShown(subjects) && active(subjects));
const onOffer = on((subjects) => active(subjects)?.resume && active(subjects));
const onRerun = on((subjects) => Boolean(active(subjects)?.rerun) && active(subjects));
const onPorts = on((subjects) => [active(subjects)].find((terminal) => terminal && portsOf(terminal).length > 0));
const onLimit = on((subjects) => canContinue(active(subjects)) && active(subjects));
const onContinuing = on((subjects) => active(subjects)?.willContinue && active(subjects));
const onView = on((subjects) => isActiveShown(subjects) && subjects.views.get(subjects.win.selection.activeId.value));
/** A view gets its screen first, so a command that needs its history waits a moment for that. */
const onHistory: typeof onView = (run) => onView((subjects, view) => view.history.after(() => run(subjects, view)));
const onHeld = on(
  ({ win: { gate, selection } }) => gate.holds.of(selection.activeId.value) && selection.activeId.value,
);
const onForwards = on(({ host }) => host.link.value?.forwards);
const onWorkspace = on(({ host, win }) => host.workspace(win.selection.active.value?.workspaceId));
const onFold = on(({ win }) => win.selection.activeTab.value && win.sidebar.foldOf(win.selection.activeTab.value));
const onSidebar = on(({ win }) => !win.preferences.current.sidebarCollapsed);
const onPage = on(({ win }) => win.selection.page.value);
const onNotice = on(() => document.querySelector(".notice button"));

const palette: Prepare = ({ win, mac }, all) => {
  const others = all.filter(({ id }) => id !== "view.palette");
  return () => openPalette(win, others, moreChoices(win, mac));
};

/** While the changes have the keyboard, a command for the terminal's text acts on them, or on nothing. */
function unlessInReview(edit: keyof ReviewEdits | undefined, prepare: Prepare): Prepare {
  return (subjects, all) => {
    const { review } = subjects.win;
    return review.hasKeyboard.value ? edit && review.edits?.[edit] : prepare(subjects, all);
  };
}

const closeReview = on(({ win }) => win.review.hasKeyboard.value)(({ win }) => win.review.close());
const copyFromView = onView(({ bridge }, view) => view.history.inTurn(() => copySelection(bridge, view)));
const onPageText = on(({ win }) => !win.selection.showsTabs && (getSelection()?.toString() || undefined));
const copyFromPage = onPageText(({ bridge }, text) => bridge.WriteClipboard(text));
const closePage = onPage(({ win }) => win.selection.closePage());
const closeShown = onShown(({ host, win }, terminal) => closeTerminal(host, win, terminal));

function change(patch: (settings: ViewerSettings) => Partial<ViewerSettings>): Prepare {
  return always(({ win: { preferences } }) => preferences.change(patch(preferences.current)));
}

function togglePage(page: PageRow): [string, Row] {
  const { command, title, alsoCalled, key, mac } = page;
  return [command, { title, alsoCalled, key, mac, prepare: always(({ win }) => win.selection.togglePage(page)) }];
}

/** A negative index counts from the end. */
function showTabAt(index: number): Prepare {
  return on(({ hosts }) => hosts.tabs.value.at(index))(({ win }, tab) => tabs.showTab(win.selection, tab));
}

function goToTab(number: number): Row {
  return { title: `Go to tab ${number}`, key: `Alt+${number}`, mac: `Cmd+${number}`, prepare: showTabAt(number - 1) };
}

function focusPane(side: Side, title: string): Row {
  const prepare = onSplit(({ win }, tab) => focusNeighbour(win.selection, tab, side));
  return { title, key: `Mod+${side}`, mac: `Cmd+Alt+${side}`, sharesKey: true, prepare };
}

function movePane(side: Side): Row {
  const prepare = onSplit(({ host, win }, tab) => swapWithNeighbour(host, win.selection, tab, side));
  return { title: `Move pane ${side}`, alsoCalled: "swap panes", prepare };
}

function resizePane(side: Side): Row {
  const prepare = onSplit(({ host, win }, tab) => moveDivider(host, win, tab, side));
  const keys = { key: `Alt+Shift+${side}`, mac: `Ctrl+Cmd+${side}`, repeats: true, sharesKey: true };
  return { title: `Move divider ${side}`, alsoCalled: `resize pane ${side}`, ...keys, prepare };
}

/** Every command, with its default keys. The palette, the menus, Settings and docs/keys.md all follow this. */
// biome-ignore format: one command a line reads as the table that it is
export const table = {
  "view.palette": { title: "Command palette", key: "Mod+P", prepare: palette },
  "attention.next": { title: "Go to the terminal that needs you", alsoCalled: "go to the next that needs you, attention, next agent, next waiting, unread, blocked", key: "Mod+J", prepare: always(({ win }) => goToMostUrgent(win)) },
  ...Object.fromEntries(pageRows.map(togglePage)),
  "view.review": { title: "Review changes", alsoCalled: "diff, git diff, show changes, git status", key: "Mod+E", prepare: on(({ win }) => win.review.subject.value ?? win.selection.active.value)(({ win }) => win.review.toggle()) },
  "view.sidebar": { title: "Collapse or expand the sidebar", alsoCalled: "toggle sidebar, hide sidebar, show sidebar, sidebar, tab bar, strip", key: "Mod+B", prepare: change((s) => ({ sidebarCollapsed: !s.sidebarCollapsed })) },
  "view.list": { title: "Move the keyboard to the list", alsoCalled: "focus sidebar, focus tabs", key: "Mod+L", prepare: always(({ win }) => win.selection.focusList()) },
  "view.peekedTab": { title: "Go to its tab", alsoCalled: "open in its tab", prepare: on(({ win }) => win.selection.peeked.value)(({ win }, { id }) => win.selection.open(id)) },
  "view.notice": { title: "Move the keyboard to a notice", prepare: onNotice(({ win }) => win.focus.request({ kind: "notice" })) },

  "sidebar.fold": { title: "Fold or unfold this group", alsoCalled: "fold, unfold, collapse group, expand group", key: "Mod+Alt+G", prepare: onFold(({ win }, fold) => win.sidebar.setFolded(fold, !win.sidebar.isFolded(fold))) },
  "sidebar.foldAll": { title: "Fold all groups", alsoCalled: "collapse all", key: "Mod+Alt+F", prepare: on(({ win }) => win.sidebar.hasUnfolded)(({ win }) => win.sidebar.foldAll()) },
  "sidebar.unfoldAll": { title: "Unfold all groups", alsoCalled: "expand all", key: "Mod+Alt+X", prepare: on(({ win }) => win.sidebar.hasFolded)(({ win }) => win.sidebar.unfoldAll()) },
  "sidebar.wider": { title: "Wider sidebar", alsoCalled: "widen sidebar, resize sidebar", key: "Mod+Alt+.", repeats: true, prepare: onSidebar(({ win }) => stepWidth(win.sidebar, 1)) },
  "sidebar.narrower": { title: "Narrower sidebar", alsoCalled: "shrink sidebar, resize sidebar", key: "Mod+Alt+,", repeats: true, prepare: onSidebar(({ win }) => stepWidth(win.sidebar, -1)) },
  "sidebar.resetWidth": { title: "Default sidebar width", alsoCalled: "reset sidebar width", prepare: onSidebar(({ win }) => win.sidebar.resize(0)) },

  "tab.new": { title: "New terminal", alsoCalled: "new tab, new shell, new", key: "Mod+T", prepare: always(({ host, win }) => tabs.newTab(host, win)) },
  "tab.close": { title: "Close terminal", alsoCalled: "close, close pane, close split, exit", key: "Mod+W", prepare: (subjects, all) => closeReview(subjects, all) ?? closePage(subjects, all) ?? closeShown(subjects, all) },
  "tab.closeAll": { title: "Close tab", alsoCalled: "close all panes", key: "Mod+Alt+W", prepare: onShownTab(({ host, win }, tab) => closeTab(host, win, tab)) },
  "tab.reopen": { title: "Reopen closed tab", alsoCalled: "undo close tab, restore tab, reopen", key: "Mod+Alt+T", mac: "Cmd+Shift+T", prepare: on(({ win }) => tabs.hostToReopenOn(win))(({ win }, host) => tabs.reopenTab(host, win)) },
  "tab.rename": { title: "Rename…", alsoCalled: "rename tab, rename terminal, rename pane, set title, tab name", key: "Mod+R", prepare: onShown(({ host, win }, terminal) => tabs.rename(host, win, terminal)) },
  "tab.next": { title: "Next tab", key: "Ctrl+PageDown", mac: "Cmd+Shift+]", repeats: true, prepare: withTabs(({ win }) => tabs.stepTab(win, 1)) },
  "tab.previous": { title: "Previous tab", key: "Ctrl+PageUp", mac: "Cmd+Shift+[", repeats: true, prepare: withTabs(({ win }) => tabs.stepTab(win, -1)) },
  "tab.lastUsed": { title: "Last used tab", alsoCalled: "recent tab, switch tab", key: "Ctrl+Tab", prepare: on(({ win }) => win.selection.lastUsedElsewhere())(({ win }, id) => win.selection.open(id)) },
  "tab.moveUp": { title: "Move tab up", key: "Mod+PageUp", prepare: onTab(({ host }, tab) => tabs.nudgeTab(host, tab, -1)) },
  "tab.moveDown": { title: "Move tab down", key: "Mod+PageDown", prepare: onTab(({ host }, tab) => tabs.nudgeTab(host, tab, 1)) },
  "tab.1": goToTab(1),
  "tab.2": goToTab(2),
  "tab.3": goToTab(3),
  "tab.4": goToTab(4),
  "tab.5": goToTab(5),
  "tab.6": goToTab(6),
  "tab.7": goToTab(7),
  "tab.8": goToTab(8),
  "tab.last": { title: "Go to the last tab", key: "Alt+9", mac: "Cmd+9", prepare: showTabAt(-1) },

  "pane.splitRight": { title: "Split right", alsoCalled: "split, split pane, new pane, vertical split, split vertically, side by side", key: "Mod+D", prepare: onTerminal(({ host, win }, { id }) => splitPane(host, win, id, "right")) },
  "pane.splitDown": { title: "Split down", alsoCalled: "split below, horizontal split, split horizontally", key: "Mod+S", mac: "Cmd+Shift+D", prepare: onTerminal(({ host, win }, { id }) => splitPane(host, win, id, "down")) },
  "pane.zoom": { title: "Zoom or unzoom pane", alsoCalled: "zoom, unzoom, maximize pane, maximise pane, full screen, fullscreen", key: "Mod+Z", mac: "Cmd+Shift+Enter", prepare: onSplit(({ host }, tab) => host.rearrange(tab.id, { zoomed: !tab.zoomed })) },
  "pane.left": focusPane("left", "Go to the pane on the left"),
  "pane.right": focusPane("right", "Go to the pane on the right"),
  "pane.up": focusPane("up", "Go to the pane above"),
  "pane.down": focusPane("down", "Go to the pane below"),
  "divider.left": resizePane("left"),
  "divider.right": resizePane("right"),
  "divider.up": resizePane("up"),
  "divider.down": resizePane("down"),
  "pane.bring": { title: "Put a tab beside this pane…", alsoCalled: "side by side, join tabs, merge tabs", key: "Mod+Alt+S", prepare: onShownTab(({ host, win }, tab) => pickTabToBring(host, win, tab)) },
  "pane.toTab": { title: "Move pane to a new tab", alsoCalled: "break out pane, detach pane, unsplit", key: "Mod+Alt+B", prepare: onSplit(({ host, win }, tab) => makeTab(host, win.selection.activeIn(tab))) },
  "pane.toOtherTab": { title: "Move pane to another tab…", alsoCalled: "join pane", prepare: onShownTab(({ host, win }, tab) => pickTabToJoin(host, win, tab)) },
  "pane.moveLeft": movePane("left"),
  "pane.moveRight": movePane("right"),
  "pane.moveUp": movePane("up"),
  "pane.moveDown": movePane("down"),

  "edit.copy": { title: "Copy", key: "Mod+C", editsText: true, prepare: unlessInReview("copy", (subjects, all) => copyFromView(subjects, all) ?? copyFromPage(subjects, all)) },
  "edit.copyOutput": { title: "Copy the last command's output", alsoCalled: "copy output, copy result", key: "Mod+Alt+C", mac: "Cmd+Shift+C", prepare: unlessInReview(undefined, onHistory(({ win, bridge }, view) => copyLastOutput(win.overlays, bridge, view))) },
  "edit.paste": { title: "Paste", key: "Mod+V", editsText: true, prepare: unlessInReview(undefined, onView(({ win, bridge }, view) => pasteClipboard(win, bridge, view))) },
  "edit.pasteSelection": { title: "Paste the selection", alsoCalled: "paste primary selection", key: "Shift+Insert", mac: "Cmd+Shift+V", editsText: true, prepare: unlessInReview(undefined, onView(({ win, bridge }, view) => pastePrimary(win, bridge, view))) },
  "edit.selectAll": { title: "Select all", key: "Mod+A", editsText: true, prepare: unlessInReview("selectAll", onHistory(({ win }, view) => selectAll(win.overlays, view))) },
  "edit.find": { title: "Find", alsoCalled: "search, search scrollback, find in terminal, find text", key: "Mod+F", prepare: unlessInReview("find", onView(({ find }) => find.open())) },
  "edit.openLink": { title: "Open a link on the screen…", alsoCalled: "open url, open file, links", key: "Mod+Y", prepare: onView(({ win, bridge }, view) => pickLink(win, bridge, view)) },
  "keys.release": { title: "Type here again", key: "Mod+K", mac: "Cmd+Shift+K", prepare: onHeld(({ win }, id) => win.gate.holds.release(id)) },
  "scroll.top": { title: "Scroll to the top", key: "Mod+Home", editsText: true, prepare: unlessInReview("top", onHistory(({ win }, view) => scrollToTop(win.overlays, view))) },
  "scroll.bottom": { title: "Scroll to the bottom", key: "Mod+End", editsText: true, prepare: unlessInReview("bottom", onView((_, view) => view.history.inTurn(() => view.scrollToBottom()))) },
  "scroll.previousPrompt": { title: "Jump to the previous prompt", alsoCalled: "previous command, scroll up to prompt", key: "Mod+[", mac: "Cmd+Up", repeats: true, editsText: true, prepare: unlessInReview(undefined, onHistory(({ win }, view) => jumpToPrompt(win.overlays, view, "previous"))) },
  "scroll.nextPrompt": { title: "Jump to the next prompt", alsoCalled: "next command, scroll down to prompt", key: "Mod+]", mac: "Cmd+Down", repeats: true, editsText: true, prepare: unlessInReview(undefined, onHistory(({ win }, view) => jumpToPrompt(win.overlays, view, "next"))) },
  "font.larger": { title: "Larger text", alsoCalled: "zoom in, increase font size, bigger font, larger font, bigger text", key: "Ctrl+=", mac: "Cmd+=", prepare: change((s) => ({ fontSize: stepFontSize(s.fontSize, 1) })) },
  "font.smaller": { title: "Smaller text", alsoCalled: "zoom out, decrease font size, smaller font", key: "Ctrl+-", mac: "Cmd+-", prepare: change((s) => ({ fontSize: stepFontSize(s.fontSize, -1) })) },
  "font.reset": { title: "Default text size", alsoCalled: "actual size, reset zoom, reset font size", key: "Ctrl+0", mac: "Cmd+0", prepare: change(() => ({ fontSize: DEFAULT_FONT_SIZE })) },
  "theme.import": { title: "Import a Ghostty theme…", alsoCalled: "import theme, import colors, color scheme", prepare: always(({ hosts, win, dialogs }) => dialogs.pickTheme().then((path) => (path ? importTheme(hosts.local, win, path) : undefined))) },
  "theme.importGhostty": { title: "Use my Ghostty's colours", alsoCalled: "import ghostty config, ghostty colors", prepare: always(({ hosts, win }) => importTheme(hosts.local, win, "")) },
  "theme.reset": { title: "Go back to Heed's colours", alsoCalled: "reset colors, default colors, reset theme", prepare: on(({ win }) => hasOtherColours(win))(({ win }) => resetColours(win)) },

  "agent.new": { title: "New task…", alsoCalled: "new agent, start agent here, run agent", key: "Mod+N", prepare: always(({ host, win }) => workspaces.newAgent(host, win)) },
  "agent.newInWorktree": { title: "New task in a worktree…", alsoCalled: "new worktree, new branch, new agent in a worktree", key: "Mod+G", prepare: always(({ host, win }) => workspaces.newAgentInWorktree(host, win)) },
  "agent.resume": { title: "Resume", key: "Mod+Enter", prepare: onOffer(({ host, win }, terminal) => resume(host, win, terminal)) },
  "agent.resumeAll": { title: "Resume all", key: "Mod+Alt+Enter", prepare: on(({ win }) => hostToResumeOn(win))(({ win }, host) => resumeAll(host, win)) },
  "agent.declineResume": { title: "Decline to resume", prepare: onOffer(({ host }, { id }) => host.client.declineResume(id)) },
  "tab.openPort": { title: "Open this terminal's port in the browser", alsoCalled: "open localhost, dev server, listening port", prepare: onPorts(({ host, win, bridge }, terminal) => pickPort(host, win, terminal, (url) => bridge.OpenURL(url))) },
  "tab.rerun": { title: "Run again", alsoCalled: "rerun, restart command", prepare: onRerun(({ host, win }, terminal) => rerun(host, win, terminal)) },
  "agent.message": { title: "Send a message…", alsoCalled: "prompt agent, queue a message", key: "Mod+M", mac: "Cmd+Shift+M", prepare: onTerminal(({ win }, terminal) => openMessages(win, terminal)) },
  "agent.continue": { title: "Continue when the limit resets", alsoCalled: "continue, usage limit", prepare: onLimit(({ host }, { id }) => host.client.continueAtReset(id)) },
  "agent.cancelContinuing": { title: "Cancel continuing", prepare: onContinuing(({ host }, { id }) => host.client.cancelContinuing(id)) },
  "attention.unread": { title: "Mark as unread or read", alsoCalled: "mark as read, mark as unread, mark this pane as read, mark this pane as unread", key: "Mod+X", mac: "Cmd+Shift+U", prepare: onShown(({ host, win }, terminal) => toggleUnread(host, win, terminal)) },
  "attention.mute": { title: "Mute or unmute", alsoCalled: "mute, unmute, mute this pane, unmute this pane, mute tab, silence", key: "Mod+Alt+M", mac: "Ctrl+Cmd+M", prepare: onShown(({ host, win }, terminal) => toggleMute(host, win, terminal)) },
  "attention.doNotDisturb": { title: "Do not disturb", alsoCalled: "dnd, mute all, turn off notifications", key: "Mod+Alt+D", mac: "Ctrl+Cmd+N", prepare: change((s) => ({ doNotDisturb: !s.doNotDisturb })) },

  "workspace.add": { title: "Add a workspace…", alsoCalled: "new workspace, open folder, open project, add repository", key: "Mod+Alt+N", prepare: always(({ win, dialogs }) => addWorkspace(win, dialogs)) },
  "workspace.fromTab": { title: "Make a workspace of this project", prepare: onTerminal(({ host }, terminal) => workspaces.addFromTerminal(host, terminal)) },
  "workspace.moveTab": { title: "Move tab to a workspace…", alsoCalled: "move to a workspace", prepare: onTab(({ host, win }, tab) => workspaces.moveTab(host, win, tab)) },
  "workspace.rename": { title: "Rename workspace…", prepare: onWorkspace(({ host, win }, workspace) => workspaces.rename(host, win, workspace)) },
  "workspace.setup": { title: "Worktree set-up command…", alsoCalled: "worktree setup command", prepare: onWorkspace(({ host, win }, workspace) => workspaces.editSetup(host, win, workspace)) },
  "workspace.merge": { title: "Merge worktree…", alsoCalled: "merge, merge branch, squash", prepare: on(({ host, win }) => worktrees.worktreeOf(host, win.selection.active.value))(({ host, win }, worktree) => worktrees.merge(host, win, worktree)) },
  "workspace.openWorktree": { title: "Open another tool's worktree…", prepare: on(({ host }) => worktrees.otherWorktrees(host).length)(({ host, win }) => worktrees.pickOther(host, win)) },
  "workspace.remove": { title: "Remove workspace…", prepare: onWorkspace(({ host, win }, workspace) => workspaces.remove(host, win, workspace)) },

  "host.stopForward": { title: "Stop forwarding a port…", alsoCalled: "localhost, tunnel", prepare: onForwards(({ host, win }) => pickForwardToStop(host, win)) },
  "host.add": { title: "Add a host…", alsoCalled: "ssh, remote machine, connect to a server", prepare: always(({ win }) => win.overlays.setUpHost("add")) },

  "app.restartDaemon": { title: "Restart the daemon", alsoCalled: "reload, restart", prepare: always(({ hosts, win, bridge }) => restartDaemon(hosts.local, win, bridge)) },
  "app.newWindow": { title: "New window", alsoCalled: "second window, open another window, second monitor", key: "Mod+Alt+O", mac: "Cmd+Shift+N", offline: true, prepare: always(({ bridge }) => bridge.NewWindow()) },
  "app.closeWindow": { title: "Close window", key: "Mod+Q", mac: "Cmd+Shift+W", offline: true, prepare: always(({ hosts, win, bridge }) => closeWindow(hosts.local, win, bridge)) },
  "app.quit": { title: "Quit and stop all terminals", alsoCalled: "quit, quit heed, exit heed, stop all", key: "Mod+Alt+Q", prepare: always(({ hosts, win, bridge }) => quitAndStop(hosts.local, win, bridge)) },
} satisfies Record<string, Row>;

export type AppCommands = Commands<keyof typeof table>;

export function buildCommands(parts: Parts, mac: boolean): AppCommands {
  const prepare = (id: keyof typeof table) => {
    const row: Row = table[id];
    if (!parts.hosts.local.isUsable && !row.offline) return undefined;
    return row.prepare({ ...parts, mac, host: parts.win.selection.host.value }, commands.all);
  };
  const commands: AppCommands = new Commands(table, prepare, parts.win.preferences, mac);
  return commands;
}
