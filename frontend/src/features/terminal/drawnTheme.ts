import { effect, type Signal } from "@preact/signals";
import type { IBuffer } from "@xterm/xterm";
import type { Host } from "../../model/host/host";
import { brightness } from "../../ui/theme/palettes";
import type { ViewHandle } from "./handle";

/** These ask for the background once, at their start, and nothing makes them ask again. */
const FIXED_AT_START = ["codex"];
/** A prompt box is a slight shade of the background. Anything between these is some other colour. */
const [DARK_BELOW, LIGHT_ABOVE] = [100, 180];

/** Whether the cursor is in a dark prompt box or a light one: a row of one exact colour, beneath plain text. */
export function boxIsDark(buffer: IBuffer, cols: number): boolean | undefined {
  const line = buffer.getLine(buffer.baseY + buffer.cursorY);
  const [cell, last] = [line?.getCell(buffer.cursorX), line?.getCell(cols - 1)];
  if (!cell?.isBgRGB() || !cell.isFgDefault() || cell.getBgColor() !== last?.getBgColor()) return undefined;
  const shade = brightness(cell.getBgColor());
  return shade < DARK_BELOW || shade > LIGHT_ABOVE ? shade < DARK_BELOW : undefined;
}

/**
 * Keeps `drawnDark` at the theme that such an agent draws for, and unset while none runs. In the other theme its
 * prompt would be dark on dark. The screen tells, so this is right after a reload and in a window opened later.
 */
export function followDrawnTheme(host: Host, { id, xterm }: ViewHandle, drawnDark: Signal<boolean | undefined>) {
  const look = () => {
    drawnDark.value = boxIsDark(xterm.buffer.active, xterm.cols) ?? drawnDark.peek();
  };
  return effect(() => {
    if (!FIXED_AT_START.includes(host.terminal(id)?.agent ?? "")) {
      drawnDark.value = undefined;
      return undefined;
    }
    look();
    const listener = xterm.onWriteParsed(look);
    return () => listener.dispose();
  });
}
