import type { WindowState } from "../../model/window/state";
import type { Bridge } from "../../platform/bridge";
import type { ViewHandle } from "./handle";
import { LEFT, MIDDLE, programHasMouse } from "./mouse";
import { paste } from "./paste";
import { clipboardWrite, quotePaths } from "./text";
import { copyToHost } from "./upload";

const OSC_CLIPBOARD = 52;
const CLIPBOARD_MS = 5000;
const CTRL_V = "\x16";
/** xterm.js knows the key by this code, whatever the layout. */
const KEY_CODE_V = 86;

export async function copySelection(bridge: Bridge, { xterm }: ViewHandle): Promise<void> {
  // A selection of blank cells must not empty the clipboard.
  const text = xterm.getSelection();
  if (text) await bridge.WriteClipboard(text);
}

/** The program that owns the clipboard may be frozen. Its text must not arrive later, among other keys. */
function inTime<Content>(reading: Promise<Content>): Promise<Content> {
  return new Promise((resolve, reject) => {
    const silent = new Error("The program that has the clipboard does not answer. Nothing was pasted or typed.");
    setTimeout(() => reject(silent), CLIPBOARD_MS);
    reading.then(resolve, reject);
  });
}

interface Pasted {
  text: string;
  picture: string;
}

/** Text comes first, since a spreadsheet also offers a picture of its cells. */
async function readContent(bridge: Bridge, takesPicture: boolean): Promise<Pasted> {
  const text = await bridge.ReadClipboard();
  return { text, picture: takesPicture && !text ? await bridge.ReadClipboardPicture() : "" };
}

export function pasteClipboard(win: WindowState, bridge: Bridge, view: ViewHandle): Promise<void> {
  const takesPicture = Boolean(win.hosts.of(view.id).name) || view.xterm.modes.bracketedPasteMode;
  return pasteWhenRead(win, view, readContent(bridge, takesPicture));
}

export function pastePrimary(win: WindowState, bridge: Bridge, view: ViewHandle): Promise<void> {
  const reading = bridge.ReadPrimary().then((text) => ({ text, picture: "" }));
  return pasteWhenRead(win, view, reading);
}

/** Keys that follow the paste key, such as Enter, must not overtake the text while it is fetched. */
async function pasteWhenRead(win: WindowState, view: ViewHandle, reading: Promise<Pasted>): Promise<void> {
  const { gate, overlays } = win;
  const host = win.hosts.of(view.id);
  const stop = gate.ahead.begin();
  const { text, picture } = await inTime(reading).finally(stop);
  // An empty paste tells an agent to fetch the picture from its machine's clipboard.
  if (picture && !host.name) view.xterm.paste("");
  const pasted = picture && host.name ? copyToHost(win, host, view, { picture }) : paste(overlays, view, text);
  if (!overlays.current.peek()) gate.replay(view.id, stop());
  await pasted;
}

/** An agent takes Ctrl+V as the word to fetch a picture from its machine's clipboard. On a host, that is not the user's. */
async function pasteForAgent(win: WindowState, bridge: Bridge, view: ViewHandle, event: KeyboardEvent): Promise<void> {
  const { gate, hosts } = win;
  const { ctrlKey, shiftKey, altKey, metaKey, keyCode } = event;
  if (keyCode !== KEY_CODE_V || !ctrlKey || shiftKey || altKey || metaKey) return;
  const host = hosts.of(view.id);
  const terminal = host.terminal(view.id);
  if (!host.name || !terminal?.agent || terminal.headless || gate.ahead.keep("")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.repeat) return;
  const stop = gate.ahead.begin();
  const picture = await inTime(bridge.ReadClipboardPicture()).finally(stop);
  const copied = picture && copyToHost(win, host, view, { picture });
  gate.replay(view.id, picture ? stop() : [CTRL_V, ...stop()]);
  await copied;
}

/** Types the paths into the pane that they were dropped on, or else the active one. */
export async function dropFiles(
  win: WindowState,
  views: { get(id: string): ViewHandle | undefined },
  target: Element | null,
  paths: string[],
): Promise<void> {
  const { selection, overlays, hosts } = win;
  const id = target?.closest<HTMLElement>("[data-terminal]")?.dataset.terminal ?? selection.activeId.value;
  const view = views.get(id);
  if (!view?.element.isConnected || paths.length === 0) return;
  selection.show(id);
  const host = hosts.of(id);
  await (host.name ? copyToHost(win, host, view, { paths }) : paste(overlays, view, quotePaths(paths)));
}

export function connectClipboard(win: WindowState, bridge: Bridge, view: ViewHandle): void {
  const { overlays } = win;
  view.xterm.parser.registerOscHandler(OSC_CLIPBOARD, (body) => {
    const text = clipboardWrite(body);
    if (text && !view.replaying) void bridge.WriteClipboard(text);
    return true;
  });

  // The platform's own menu pastes this way, and gets the same checks.
  const onPaste = (event: ClipboardEvent) => {
    event.preventDefault();
    event.stopPropagation();
    const text = event.clipboardData?.getData("text/plain") ?? "";
    void (!text && event.clipboardData?.files.length ? pasteClipboard(win, bridge, view) : paste(overlays, view, text));
  };
  view.element.addEventListener("paste", onPaste, { capture: true });
  view.element.addEventListener("keydown", (event) => pasteForAgent(win, bridge, view, event), { capture: true });
  connectButtons(win, bridge, view);
}

/** The left button's selection becomes the primary one, and the middle button pastes that. */
function connectButtons(win: WindowState, bridge: Bridge, view: ViewHandle): void {
  const { xterm, element } = view;
  const shareSelection = async () => {
    if (xterm.hasSelection()) await bridge.WritePrimary(xterm.getSelection());
    if (win.preferences.current.copyOnSelect) await copySelection(bridge, view);
  };
  let pastesOnRelease = false;
  const onPress = (event: MouseEvent) => {
    const isOnScrollBar =
      event.target instanceof Element && event.target.matches(".xterm-scrollbar, .xterm-scrollbar *");
    const isForHeed = !programHasMouse(view, event) && !isOnScrollBar;
    pastesOnRelease = isForHeed && event.button === MIDDLE;
    // A selection can end outside the pane, and one that Find makes is not the user's. Option selects on a Mac.
    const selects = event.button === LEFT && (isForHeed || event.altKey);
    if (selects) window.addEventListener("mouseup", shareSelection, { once: true });
  };
  const onRelease = (event: MouseEvent) => {
    if (event.button !== MIDDLE) return;
    if (pastesOnRelease) void pastePrimary(win, bridge, view);
    pastesOnRelease = false;
  };
  element.addEventListener("mousedown", onPress, { capture: true });
  element.addEventListener("mouseup", onRelease, { capture: true });
}
