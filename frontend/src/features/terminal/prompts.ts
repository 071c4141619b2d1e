import type { Overlays } from "../../model/window/overlays";
import type { Bridge } from "../../platform/bridge";
import type { ViewHandle } from "./handle";
import { jumpTo } from "./scroll";

const FULL_SCREEN = "A full-screen program hides the shell's prompts and output.";
const NO_MARKS = "No prompt is marked here. Heed marks those of bash, zsh and fish.";
const ON_ITS_WAY = "The history is still on its way.";

function isFullScreen({ xterm }: ViewHandle): boolean {
  return xterm.buffer.active.type === "alternate";
}

export function selectAll(overlays: Overlays, { xterm, history }: ViewHandle): void {
  if (history.isWhole.peek()) xterm.selectAll();
  else overlays.say(`${ON_ITS_WAY} Nothing was selected.`);
}

export function scrollToTop(overlays: Overlays, { xterm, history }: ViewHandle): void {
  jumpTo(xterm, 0);
  if (!history.isWhole.peek()) overlays.say(ON_ITS_WAY);
}

/** Scrolls the previous or the next prompt to the top of the pane. */
export function jumpToPrompt(overlays: Overlays, view: ViewHandle, way: "previous" | "next"): void {
  if (isFullScreen(view)) {
    overlays.say(FULL_SCREEN);
    return;
  }
  const { xterm, marks } = view;
  const { viewportY, baseY } = xterm.buffer.active;
  const rows = marks.promptRows;
  const row =
    way === "previous" ? rows.filter((y) => y < viewportY).at(-1) : (rows.find((y) => y > viewportY) ?? baseY);
  const top = Math.min(row ?? viewportY, baseY);
  if (top !== viewportY) jumpTo(xterm, top);
  else if (!view.history.isWhole.peek()) overlays.say(ON_ITS_WAY);
  else if (rows.length === 0) overlays.say(NO_MARKS);
  else overlays.say(`There is no prompt further ${way === "previous" ? "up" : "down"}.`);
}

export async function copyLastOutput(overlays: Overlays, bridge: Bridge, view: ViewHandle): Promise<void> {
  if (isFullScreen(view)) return overlays.say(FULL_SCREEN);
  if (!view.history.isWhole.peek()) return overlays.say(`${ON_ITS_WAY} Nothing was copied.`);
  const output = view.marks.lastOutput;
  if (!output) return overlays.say(view.marks.promptRows.length > 0 ? "No command has run here yet." : NO_MARKS);
  if (!output.text) return overlays.say("The last command has no output to copy.");
  await bridge.WriteClipboard(output.text);
  const count = output.text.split("\n").length;
  const lines = count === 1 ? "1 line" : `${count.toLocaleString("en")} lines`;
  const running = output.isRunning ? " The command is still running." : "";
  const cut = output.isCut ? " Its start is no longer in the scrollback." : "";
  overlays.say(`Copied ${lines} of output.${cut}${running}`);
}
