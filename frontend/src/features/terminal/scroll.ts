import type { IBuffer, Terminal } from "@xterm/xterm";
import { MaxScrollback } from "../../model/types";

/** A repaint follows its erase at once. After this long, the history is simply gone. */
const REPAINT_MS = 1000;
/** Enough lines to tell one place in a conversation from another. */
const ANCHOR_LINES = 4;
const ERASE_SCROLLBACK = 3;

/** Where a reader who has scrolled up is. */
export interface Place {
  line: number;
  text: string;
}

function textAt(buffer: IBuffer, line: number): string {
  return Array.from({ length: ANCHOR_LINES }, (_, row) => buffer.getLine(line + row)?.translateToString(true)).join(
    "\n",
  );
}

export function placeIn(buffer: IBuffer): Place | undefined {
  const line = buffer.viewportY;
  return line < buffer.baseY ? { line, text: textAt(buffer, line) } : undefined;
}

/** Looks upward from the old place: lines can only have been taken away above it. */
export function findPlace(buffer: IBuffer, { line, text }: Place): number | undefined {
  for (let at = Math.min(line, buffer.baseY - 1); at >= 0; at--) if (textAt(buffer, at) === text) return at;
  return undefined;
}

/** xterm.js drops the lines past a lower limit without telling its scroll bar, which is stuck until something scrolls. */
export function setScrollback(xterm: Terminal, lines: number | undefined): void {
  if (xterm.options.scrollback === lines) return;
  xterm.options.scrollback = lines;
  jumpTo(xterm, xterm.buffer.active.viewportY);
}

/** Goes by way of the top, which puts a scroll bar right that has lost step with the lines. */
export function jumpTo(xterm: Terminal, line: number): void {
  xterm.scrollLines(-2 * MaxScrollback);
  xterm.scrollToLine(line);
}

/** Gives a function that selects the same text after a replay, if it is as far from the top or from the bottom as it was. */
export function rememberSelection(xterm: Terminal): (() => void) | undefined {
  const range = xterm.getSelectionPosition();
  if (!range) return undefined;
  const { start, end } = range;
  const text = xterm.getSelection();
  const fromBottom = xterm.buffer.active.length - start.y;
  return () => {
    for (const row of [start.y, xterm.buffer.active.length - fromBottom]) {
      xterm.select(start.x, Math.max(row, 0), (end.y - start.y) * xterm.cols + end.x - start.x);
      if (xterm.getSelection() === text) return;
    }
    xterm.clearSelection();
  };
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
    xterm.scrollToLine(line);
  };

  xterm.parser.registerCsiHandler({ final: "J" }, ([what]) => {
    if (what !== ERASE_SCROLLBACK || anchor) return false;
    anchor = placeIn(xterm.buffer.active);
    if (anchor) deadline = setTimeout(settle, REPAINT_MS, anchor.line);
    return false;
  });
  xterm.onWriteParsed(() => {
    const line = anchor && findPlace(xterm.buffer.active, anchor);
    if (line !== undefined) settle(line);
  });
  xterm.onKey(() => anchor && settle(xterm.buffer.active.baseY));
}
