import type { Terminal } from "@xterm/xterm";
import { findPlace, type Place, placeIn } from "./place";

/** A repaint follows its erase at once. After this long, the history is simply gone. */
const REPAINT_MS = 1000;
const ERASE_SCROLLBACK = 3;

/** Goes by way of the top, which puts a scroll bar right that has lost step with the lines. */
export function jumpTo(xterm: Terminal, line: number): void {
  xterm.scrollLines(-Number.MAX_SAFE_INTEGER);
  xterm.scrollToLine(line);
  // Every public way leads through the scroll bar, which learns of new lines only at the next paint.
  const { baseY, viewportY } = xterm.buffer.active;
  const rest = Math.min(line, baseY) - viewportY;
  const core: { _bufferService: { scrollLines(rows: number): void } } = Reflect.get(xterm, "_core");
  if (rest !== 0) core._bufferService.scrollLines(rest);
}

/** After a resize, xterm.js leaves its scroll bar at the row that the user last scrolled to. The next turn of the wheel would jump there. */
function resetScrollBar(xterm: Terminal): void {
  const core: { _viewport?: { _latestYDisp: number | undefined } } = Reflect.get(xterm, "_core");
  if (core._viewport) core._viewport._latestYDisp = undefined;
}

/**
 * Some agents repaint by erasing the scrollback and printing the conversation again, which throws a reader
 * who has scrolled up to the very top. This puts them back at the text that they were reading.
 */
export function keepScrollPosition(xterm: Terminal): void {
  let anchor: Place | undefined;
  let deadline: ReturnType<typeof setTimeout> | undefined;
  const settle = (line: number) => {
    clearTimeout(deadline);
    anchor = undefined;
    jumpTo(xterm, line);
  };

  xterm.parser.registerCsiHandler({ final: "J" }, ([what]) => {
    if (what !== ERASE_SCROLLBACK || anchor) return false;
    anchor = placeIn(xterm.buffer.active);
    if (anchor) deadline = setTimeout(settle, REPAINT_MS, xterm.buffer.active.viewportY);
    return false;
  });
  xterm.onWriteParsed(() => {
    const line = anchor && findPlace(xterm.buffer.active, anchor);
    if (line !== undefined) settle(line);
  });
  xterm.onResize(() => resetScrollBar(xterm));
  xterm.onKey(() => anchor && settle(xterm.buffer.active.baseY));
}
