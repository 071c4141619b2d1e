import type { Terminal } from "@xterm/xterm";
import { hurryPaint } from "../../ui/paint";

/** Output that comes this soon after a key may be its echo. */
const ECHO_MS = 100;
/** A flood or a moving mouse must not be painted more often than the display can show. */
const FRAME_MS = 16;

/** Paints the screen without waiting for an animation frame. */
export function paintNow(xterm: Terminal): void {
  const core: { refresh(first: number, last: number, atOnce: boolean): void } = Reflect.get(xterm, "_core");
  core.refresh(0, xterm.rows - 1, true);
  hurryPaint();
}

/** Paints what answers a key at once, whenever `helps` says so. */
export function hurryEcho(xterm: Terminal, helps: () => boolean): void {
  let typedAt = -Infinity;
  let paintedAt = -Infinity;
  xterm.onData(() => (typedAt = performance.now()));
  xterm.onWriteParsed(() => {
    const now = performance.now();
    if (now - typedAt > ECHO_MS || now - paintedAt < FRAME_MS) return;
    if (xterm.modes.synchronizedOutputMode || !helps()) return;
    paintedAt = now;
    paintNow(xterm);
  });
}
