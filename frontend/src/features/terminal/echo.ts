import type { Terminal } from "@xterm/xterm";
import { hurryPaint } from "../../ui/paint";

/** Paints the screen without waiting for an animation frame. */
export function paintNow(xterm: Terminal): void {
  const core: { refresh(first: number, last: number, atOnce: boolean): void } = Reflect.get(xterm, "_core");
  core.refresh(0, xterm.rows - 1, true);
  hurryPaint();
}
