import { effect, type Signal } from "@preact/signals";
import type { IBufferLine, Terminal } from "@xterm/xterm";
import type { Host } from "../../model/host/host";
import { brightness } from "../../ui/theme/palettes";
import type { ViewHandle } from "./handle";

/** These ask for the background once, at their start, and nothing makes them ask again. */
const FIXED_AT_START = ["codex"];
/** A prompt box is a slight shade of the background. Anything between these is some other colour. */
const [DARK_BELOW, LIGHT_ABOVE] = [100, 180];

/** Whether a row is part of a dark box or a light one: one exact colour from end to end, beneath plain text. */
function rowIsDark(line: IBufferLine | undefined, cols: number): boolean | undefined {
  const [first, last] = [line?.getCell(0), line?.getCell(cols - 1)];
  if (!first?.isBgRGB() || !first.isFgDefault() || first.getBgColor() !== last?.getBgColor()) return undefined;
  const shade = brightness(first.getBgColor());
  return shade < DARK_BELOW || shade > LIGHT_ABOVE ? shade < DARK_BELOW : undefined;
}

/** The lowest box on the screen is the prompt, or a question in its place. The cursor may be anywhere. */
function boxIsDark({ buffer: { active }, rows, cols }: Terminal): boolean | undefined {
  for (let row = rows - 1; row >= 0; row--) {
    const isDark = rowIsDark(active.getLine(active.baseY + row), cols);
    if (isDark !== undefined) return isDark;
  }
  return undefined;
}

/**
 * Keeps `drawnDark` at the theme that such an agent draws for, and unset while none runs. In the other theme its
 * prompt would be dark on dark. The screen tells, so this is right after a reload and in a window opened later.
 */
export function followDrawnTheme(host: Host, { id, xterm }: ViewHandle, drawnDark: Signal<boolean | undefined>) {
  const look = () => {
    drawnDark.value = boxIsDark(xterm) ?? drawnDark.peek();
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
