import { computed, effect, untracked } from "@preact/signals";
import { followAppearance } from "../features/terminal/appearance";
import { dropFiles } from "../features/terminal/clipboard";
import { ViewPool } from "../features/terminal/pool";
import { TerminalView } from "../features/terminal/view";
import { newTab } from "../model/actions/tabs";
import { Client } from "../model/host/client";
import { Connection } from "../model/host/connection";
import { Gate } from "../model/input/gate";
import { holdAfterLanding } from "../model/input/landing";
import { holdWhenReplaced } from "../model/input/replaced";
import { holdWhileDisconnected, holdWhileStarting } from "../model/input/waiting";
import { Keymap } from "../model/window/keymap";
import { Overlays } from "../model/window/overlays";
import { Store } from "../model/window/store";
import type { NativeWindow } from "../platform/bridge";
import { applyTheme } from "../ui/theme/apply";
import { commands, isCommandId } from "./commands";
import { runCommand } from "./dispatch";
import type { Heed } from "./heed";
import { listenForClicks } from "./input/clicks";
import { Presses } from "./input/presses";
import { closeWindow } from "./lifecycle";
import { recoverKeyboard } from "./navigation";
import { reportPresence } from "./presence";

/** Builds the parts, wires them together for the life of the page, and starts connecting. */
export async function start(native: NativeWindow): Promise<Heed> {
  const { bridge } = native;
  const { version, platform, gpu } = await bridge.Info();
  const mac = platform === "darwin";
  const store = new Store();
  const client = new Client();
  const heed: Heed = {
    store,
    client,
    bridge,
    version,
    mac,
    gpu,
    connection: new Connection(client, bridge, (event) => store.apply(event)),
    views: new ViewPool((id) => new TerminalView(heed, id)),
    input: new Gate({
      type: (id, keys) => heed.views.get(id)?.xterm.input(keys),
      dropped: () => heed.overlays.say("What you typed just then was not sent."),
    }),
    overlays: new Overlays(),
    keymap: computed(() => new Keymap(commands, store.loadedSettings.value?.keys ?? {}, mac)),
  };

  applyTheme(store);
  followAppearance(heed);
  reportPresence(heed);
  new Presses(heed).listen();
  listenForClicks(heed);
  holdWhenReplaced(heed);
  holdAfterLanding(heed);
  holdWhileDisconnected(heed);
  holdWhileStarting(heed);
  recoverKeyboard(heed);
  listenToWindow(heed, native);
  showCountInTitle(heed);
  rememberSelection(heed);
  openShellWhenEmpty(heed);
  effect(() => heed.views.keepOnly(store.terminals.value));
  showFailures(heed);
  void heed.connection.connect();
  return heed;
}

function listenToWindow(heed: Heed, native: NativeWindow): void {
  native.on("command", (id) => isCommandId(id) && heed.input.command(() => runCommand(heed, id)));
  native.on("files-dropped", (x, y, paths) => dropFiles(heed, document.elementFromPoint(x, y), paths));
  // The daemon shows the terminal too, as it does for a script. Only this tells that the user asked.
  native.on("banner-clicked", (id) => {
    if (heed.store.tabOf(id)) heed.store.show(id);
    heed.input.attended();
  });
  native.on("close-requested", () => closeWindow(heed));
  // Left alone, the web view would navigate to a dropped file and offer "Reload" in its own menu.
  window.addEventListener("dragover", (event) => event.preventDefault());
  window.addEventListener("drop", (event) => event.preventDefault());
  window.addEventListener("contextmenu", (event) => {
    if (!(event.target instanceof Element && event.target.matches("input, textarea"))) event.preventDefault();
  });
}

/** Actions leave their failures to reject, so that none can be forgotten. */
function showFailures({ overlays }: Heed): void {
  window.addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    overlays.fail(event.reason);
  });
}

function showCountInTitle({ store, bridge }: Heed): void {
  effect(() => {
    const count = store.needingCount.value;
    document.title = count ? `(${count}) Heed` : "Heed";
    void bridge.SetTitle(document.title);
  });
}

/** Tells the daemon what is selected, so that the next window opens on it. */
function rememberSelection({ store, client }: Heed): void {
  effect(() => {
    const activeTerminalId = store.selectedId.value;
    const tab = untracked(() => store.tabOf(activeTerminalId));
    // The tab may close before this arrives, and the next selection then takes its place.
    if (tab) client.changeTab(tab.id, { selected: true, activeTerminalId }).catch(() => {});
  });
}

/** A daemon that the page has not met, with no terminal, gets a shell at once. */
function openShellWhenEmpty(heed: Heed): void {
  const daemonPid = computed(() => heed.store.daemon.value?.pid);
  daemonPid.subscribe((pid) => {
    if (pid && heed.store.terminals.value.size === 0) void newTab(heed);
  });
}
