import { count } from "../../model/describe";
import { MaxInput } from "../../model/types";
import type { Overlays } from "../../model/window/overlays";
import type { WindowState } from "../../model/window/state";
import type { Bridge } from "../../platform/bridge";
import type { ViewHandle } from "./handle";
import { clipboardWrite, shellQuote, withoutControls } from "./text";

const OSC_CLIPBOARD = 52;
/** The two marks around a bracketed paste count toward the limit. */
const BRACKET_BYTES = 12;
const CLIPBOARD_MS = 5000;
const PREVIEW_CHARS = 200;
const PREVIEW_LINES = 1000;

function preview(lines: string[]): string[] {
  const shown = lines.slice(0, PREVIEW_LINES).map((line) => line.slice(0, PREVIEW_CHARS));
  return lines.length > shown.length ? [...shown, `and ${lines.length - shown.length} more`] : shown;
}

export async function copySelection(bridge: Bridge, { xterm }: ViewHandle): Promise<void> {
  if (xterm.hasSelection()) await bridge.WriteClipboard(xterm.getSelection());
}

export async function paste(overlays: Overlays, { xterm }: ViewHandle, raw: string): Promise<void> {
  const text = withoutControls(raw);
  if (!text) return;
  if (new Blob([text]).size + BRACKET_BYTES > MaxInput) {
    throw new Error(`Nothing was pasted: the limit is ${MaxInput >> 20} MiB.`);
  }
  if (!xterm.modes.bracketedPasteMode && /[\r\n]/.test(text)) {
    const lines = text.trimEnd().split(/\r\n?|\n/);
    const agreed = await overlays.confirm({
      title: `Paste ${count(lines.length, "line")}?`,
      body: "This program takes pasted text as typing, so each line runs at once.",
      sections: [{ items: preview(lines) }],
      action: "Paste",
    });
    if (!agreed) return;
  }
  xterm.paste(text);
}

/** The program that owns the clipboard may be frozen. Its text must not arrive later, among other keys. */
function readClipboard(bridge: Bridge): Promise<string> {
  return new Promise((resolve, reject) => {
    const silent = new Error("The program that has the clipboard does not answer. Nothing was pasted or typed.");
    setTimeout(() => reject(silent), CLIPBOARD_MS);
    bridge.ReadClipboard().then(resolve, reject);
  });
}

/** Keys that follow the paste key, such as Enter, must not overtake the text while it is fetched. */
export async function pasteClipboard({ gate, overlays }: WindowState, bridge: Bridge, view: ViewHandle): Promise<void> {
  const stop = gate.ahead.begin();
  const text = await readClipboard(bridge).finally(stop);
  const pasted = paste(overlays, view, text);
  if (!overlays.current.peek()) gate.replay(view.id, stop());
  await pasted;
}

/** Types the paths into the pane that they were dropped on, or else the active one. */
export async function dropFiles(
  { selection, overlays }: WindowState,
  views: { get(id: string): ViewHandle | undefined },
  target: Element | null,
  paths: string[],
): Promise<void> {
  const id = target?.closest<HTMLElement>("[data-terminal]")?.dataset.terminal ?? selection.activeId.value;
  const view = views.get(id);
  if (!view?.element.isConnected || paths.length === 0) return;
  selection.show(id);
  await paste(overlays, view, `${paths.map(shellQuote).join(" ")} `);
}

export function connectClipboard({ overlays, preferences }: WindowState, bridge: Bridge, view: ViewHandle): void {
  view.xterm.parser.registerOscHandler(OSC_CLIPBOARD, (body) => {
    const text = clipboardWrite(body);
    if (text && !view.replaying) void bridge.WriteClipboard(text);
    return true;
  });

  // The middle button and the platform's own menu paste this way, and get the same checks.
  const onPaste = (event: ClipboardEvent) => {
    event.preventDefault();
    event.stopPropagation();
    void paste(overlays, view, event.clipboardData?.getData("text/plain") ?? "");
  };
  view.element.addEventListener("paste", onPaste, { capture: true });

  // A selection can end outside the pane, and one that Find makes is not the user's.
  view.element.addEventListener("mousedown", ({ button }) => {
    if (button !== 0 || !preferences.current.copyOnSelect) return;
    window.addEventListener("mouseup", () => copySelection(bridge, view), { once: true });
  });
}
