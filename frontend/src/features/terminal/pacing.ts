import type { Terminal } from "@xterm/xterm";
import { hurryPaint } from "../../ui/paint";

/** Output that comes this soon after a key may be its echo. */
const ECHO_MS = 100;
/** The least wait for a paint, and the least time since the last one, in milliseconds. An echo is painted at once. */
const ECHO = { wait: 0, gap: 16 };
/** Other output may be a redraw that comes in several writes, and nobody reads more than 30 screens a second. */
const UNASKED = { wait: 8, gap: 33 };

interface Core {
  refresh(first: number, last: number, atOnce?: boolean): void;
  _inputHandler: { parse(...data: unknown[]): unknown };
}

/** Paints the screen without waiting for an animation frame. */
export function paintNow(xterm: Terminal): void {
  const core: Core = Reflect.get(xterm, "_core");
  core.refresh(0, xterm.rows - 1, true);
  hurryPaint();
}

/**
 * Paints output by timers, whenever `helps` says so. xterm.js would ask for an animation frame. With no GPU that comes
 * up to 17 ms late, and keeps a clock running between WebKit's processes, which adds a seventh to the cost of a spinner.
 */
export function paceOutput(xterm: Terminal, helps: () => boolean): void {
  const core: Core = Reflect.get(xterm, "_core");
  const refresh = core.refresh.bind(core);
  const parse = core._inputHandler.parse.bind(core._inputHandler);
  let isParsing = false;
  let changed: { first: number; last: number } | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let typedAt = -Infinity;
  let paintedAt = -Infinity;
  /** xterm.js empties every row at once when a program changes screens, and a wait would show that. */
  let isEmptied = false;

  core._inputHandler.parse = (...data) => {
    isParsing = true;
    try {
      return parse(...data);
    } finally {
      isParsing = false;
    }
  };
  core.refresh = (first, last, atOnce) => {
    // A hidden window gets no animation frames, and so draws nothing.
    if (!isParsing || document.hidden || !helps()) return refresh(first, last, atOnce);
    changed = { first: Math.min(first, changed?.first ?? first), last: Math.max(last, changed?.last ?? last) };
  };

  const paint = () => {
    clearTimeout(timer);
    timer = undefined;
    if (!changed) return;
    const { first, last } = changed;
    changed = undefined;
    isEmptied = false;
    refresh(first, last, true);
    if (xterm.modes.synchronizedOutputMode) return; // xterm.js keeps the rows until the program has finished
    paintedAt = performance.now();
    hurryPaint();
  };
  xterm.onData(() => (typedAt = performance.now()));
  xterm.buffer.onBufferChange(() => (isEmptied = true));
  xterm.onWriteParsed(() => {
    if (!changed) return;
    const now = performance.now();
    const { wait, gap } = now - typedAt < ECHO_MS ? ECHO : UNASKED;
    const delay = Math.max(wait, paintedAt + gap - now);
    if (delay === 0 || isEmptied) paint();
    else timer ??= setTimeout(paint, delay);
  });
}
