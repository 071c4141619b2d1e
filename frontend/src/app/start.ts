import { effect } from "@preact/signals";
import { followAppearance } from "../features/terminal/appearance";
import { dropFiles } from "../features/terminal/clipboard";
import { Find } from "../features/terminal/find";
import { ViewPool } from "../features/terminal/pool";
import { TerminalView } from "../features/terminal/view";
import { Host } from "../model/host/host";
import { holdAfterLanding } from "../model/window/input/landing";
import { holdWhenReplaced } from "../model/window/input/replaced";
import { holdWhileStarting } from "../model/window/input/starting";
import type { Overlays } from "../model/window/overlays";
import { saveSelection } from "../model/window/saveSelection";
import { WindowState } from "../model/window/state";
import type { Bridge, NativeWindow } from "../platform/bridge";
import { applyTheme } from "../ui/theme/apply";
import { type AppCommands, buildCommands, type Subjects } from "./commands";
import { listenForClicks } from "./input/clicks";
import { NativeDialogs } from "./input/dialogs";
import { followLooking, recoverFocus } from "./input/looking";
import { reportPresence } from "./input/presence";
import { Presses } from "./input/presses";
import { listenForUndo } from "./input/undo";
import { closeWindow } from "./lifecycle";

/** Builds the parts, wires them together for the life of the page, and starts connecting. */
export function start(native: NativeWindow) {
  const { bridge } = native;
  const host = new Host(bridge);
  const views: ViewPool<TerminalView> = new ViewPool((id) => new TerminalView(id, host, win, native, views));
  const win = new WindowState(host, views, sessionStorage);
  const find = new Find(win.selection, win.focus);
  const dialogs = new NativeDialogs(bridge);
  const subjects = { host, win, bridge, dialogs, views, find };
  const commands = buildCommands(subjects, native.mac);

  applyTheme(win.preferences);
  followAppearance(host, win);
  effect(() => views.keepOnly(host.terminals.value));
  saveSelection(host, win.selection);
  showCountInTitle(host, bridge);
  showFailures(win.overlays);

  // Presence listens first, since Presses keeps a key from every listener after it.
  reportPresence(host.connection, win, followLooking(win, commands));
  new Presses(win.gate, win.overlays, commands, dialogs, find, native.mac).listen();
  if (!native.mac) listenForUndo();
  listenForClicks(win.gate, dialogs);
  holdWhenReplaced(host, win.gate, win.selection);
  holdAfterLanding(host, win.gate, win.selection);
  holdWhileStarting(host, win.gate, views);
  recoverFocus(win);

  listenToWindow(native, subjects, commands);
  raiseWhenShown(native, host, win);
  turnOffBrowserHabits();
  void host.connection.connect();
  return { host, win, commands, views, find };
}

function listenToWindow(native: NativeWindow, { host, win, views }: Subjects, commands: AppCommands): void {
  native.on("command", (id) => {
    const command = commands.find(id);
    if (command) win.gate.command(() => command.run());
  });
  native.on("files-dropped", (x, y, paths) => dropFiles(win, views, document.elementFromPoint(x, y), paths));
  effect(() => void native.bridge.SetHasDrafts(win.drafts.exist.value));
  native.on("close-requested", () => closeWindow(host, win, native.bridge));
  native.on("first-shell-failed", (reason) => win.overlays.fail(reason));
}

/**
 * A script or a banner has asked for a terminal. The window comes to the front only once that one is selected, since
 * getting the keyboard earlier would count as seeing the terminal that was selected before.
 */
function raiseWhenShown(native: NativeWindow, host: Host, { selection, gate }: WindowState): void {
  host.listen(({ type, terminalId }) => {
    if (type === "select" && terminalId) void native.bridge.Raise("");
  });
  native.on("banner-clicked", (terminalId, activationToken) => {
    if (host.tabOf(terminalId)) selection.selectAndShow(terminalId);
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

function showCountInTitle(host: Host, bridge: Bridge): void {
  effect(() => {
    const count = host.needingCount.value;
    document.title = count ? `(${count}) Heed` : "Heed";
    void bridge.SetTitle(document.title);
  });
}
