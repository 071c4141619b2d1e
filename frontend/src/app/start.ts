import { effect } from "@preact/signals";
import { followAppearance } from "../features/terminal/appearance";
import { dropFiles } from "../features/terminal/clipboard";
import { Displays } from "../features/terminal/display";
import { Find } from "../features/terminal/find";
import { FocusReports } from "../features/terminal/focusReports";
import { ViewPool } from "../features/terminal/pool";
import { TerminalView } from "../features/terminal/view";
import { LocalHost } from "../model/host/host";
import { Hosts } from "../model/host/hosts";
import { holdAfterLanding } from "../model/window/input/landing";
import { holdWhenReplaced } from "../model/window/input/replaced";
import { holdWhileStarting } from "../model/window/input/starting";
import { openAt } from "../model/window/openAt";
import type { Overlays } from "../model/window/overlays";
import { returnToHost } from "../model/window/returnToHost";
import { saveSelection } from "../model/window/saveSelection";
import { WindowState } from "../model/window/state";
import type { NativeWindow } from "../platform/bridge";
import { applyTheme } from "../ui/theme/apply";
import { type AppCommands, buildCommands, type Parts } from "./commands";
import { listenForClicks } from "./input/clicks";
import { NativeDialogs } from "./input/dialogs";
import { followLooking, recoverFocus } from "./input/looking";
import { reportPresence } from "./input/presence";
import { Presses } from "./input/presses";
import { listenForUndo } from "./input/undo";
import { closeWindow } from "./lifecycle";
import { restWhileHidden } from "./rest";
import { describeToWindow, followSelectIfChosen } from "./windows";

/** Builds the parts, wires them together for the life of the page, and starts connecting. */
export function start(native: NativeWindow) {
  const { bridge } = native;
  const hosts = new Hosts(new LocalHost(bridge));
  const views: ViewPool<TerminalView> = new ViewPool((id) => new TerminalView(id, hosts.of(id), win, native, shared));
  const shared = { pool: views, displays: new Displays(), focus: new FocusReports() };
  const win = new WindowState(hosts, views, sessionStorage);
  const find = new Find(win.selection, win.focus);
  const dialogs = new NativeDialogs(bridge);
  const subjects = { hosts, win, bridge, dialogs, views, find };
  const commands = buildCommands(subjects, native.mac);

  applyTheme(win.preferences);
  void win.sidebar.keepIn(bridge);
  hosts.each((host) => followAppearance(host, win));
  effect(() => views.keepOnly(hosts.terminals.value));
  hosts.each((host) => saveSelection(host, win.selection));
  returnToHost(win, () => localStorage, native.opensAt);
  openAt(win, native.opensAt);
  followSelectIfChosen(win, bridge);
  describeToWindow(win, bridge);
  showFailures(win.overlays);
  restWhileHidden(win);

  // Presence listens first, since Presses keeps a key from every listener after it.
  reportPresence(win, followLooking(win, commands));
  new Presses(win.gate, win.overlays, commands, dialogs, find, native.mac).listen();
  if (!native.mac) listenForUndo();
  listenForClicks(win.gate, dialogs);
  hosts.each((host) => holdWhenReplaced(host, win.gate, win.selection));
  holdAfterLanding(hosts, win.gate, win.selection);
  holdWhileStarting(hosts, win.gate, views);
  recoverFocus(win);

  listenToWindow(native, subjects, commands);
  raiseWhenShown(native, win);
  turnOffBrowserHabits();
  void hosts.local.connection.connect();
  return { win, commands, views, find };
}

function listenToWindow(native: NativeWindow, { hosts, win, views }: Parts, commands: AppCommands): void {
  native.on("command", (id) => {
    const command = commands.find(id);
    if (command) win.gate.command(() => command.run());
  });
  native.on("files-dropped", (x, y, paths) => dropFiles(win, views, document.elementFromPoint(x, y), paths));
  effect(() => void native.bridge.SetHasDrafts(win.drafts.exist.value));
  native.on("close-requested", () => closeWindow(hosts.local, win, native.bridge));
  native.on("first-shell-failed", (reason) => win.overlays.fail(reason));
}

/**
 * A script or a banner has asked for a terminal. The window comes to the front only once that one is selected, since
 * getting the keyboard earlier would count as seeing the terminal that was selected before.
 */
function raiseWhenShown(native: NativeWindow, { hosts, selection, gate }: WindowState): void {
  hosts.listen(({ type, terminalId }) => {
    if (type === "select" && terminalId) void native.bridge.Raise("");
  });
  native.on("banner-clicked", (terminalId, activationToken) => {
    if (hosts.tabOf(terminalId)) selection.selectAndShow(terminalId);
    gate.attended();
    void native.bridge.Raise(activationToken);
  });
}

/** Left alone, the web view would navigate to a dropped file and offer "Reload" in its own menu. */
function turnOffBrowserHabits(): void {
  window.addEventListener("dragover", (event) => event.preventDefault());
  window.addEventListener("drop", (event) => event.preventDefault());
  window.addEventListener("contextmenu", (event) => {
    if (!(event.target instanceof Element && event.target.matches("input, textarea"))) event.preventDefault();
  });
}

/** Actions leave their failures to reject, so that none can be forgotten. */
function showFailures(overlays: Overlays): void {
  window.addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    overlays.fail(event.reason);
  });
}
