import type { IMarker, Terminal } from "@xterm/xterm";
import { type Cell, firstRowOf } from "./lines";

/** A place on the main screen or in its history, which stays with its text as that scrolls and wraps anew. */
export class Pin {
  /** It is on a line's first row, since xterm.js drops the markers of the other rows when the pane widens. */
  private marker: IMarker | undefined;
  /** In cells from the marker's row. Infinity is the start of the next line. */
  private offset = 0;

  /** Pins a cell, or else the cursor's. The main screen must be in use. */
  constructor(
    private xterm: Terminal,
    cell?: Cell,
  ) {
    const { cursorX, cursorY, baseY } = xterm.buffer.normal;
    const { x, y } = cell ?? { x: cursorX, y: baseY + cursorY };
    // A shell that finds the cursor within a line wraps to the next row, and then makes that a line of its own.
    const first = x === 0 ? y : firstRowOf(xterm.buffer.normal, y);
    this.put(first, (y - first) * xterm.cols + x);
  }

  /** Whether its text has left the history, or has been erased. */
  get isLost(): boolean {
    return !this.marker || this.marker.isDisposed;
  }

  /** A lost pin is at the very top. */
  get cell(): Cell {
    const { cols, buffer } = this.xterm;
    if (!this.marker || this.marker.isDisposed) return { x: 0, y: 0 };
    let [x, y] = [this.offset, this.marker.line];
    for (; x >= cols && buffer.normal.getLine(y + 1)?.isWrapped; y++) x -= cols;
    return x > cols ? { x: 0, y: y + 1 } : { x, y };
  }

  /** Call it before the rows from this one down are erased, which would take the marker with them. */
  keepAbove(row: number): void {
    if (!this.marker || this.marker.line < row) return;
    this.dispose();
    if (row > 0) this.put(firstRowOf(this.xterm.buffer.normal, row - 1), Number.POSITIVE_INFINITY);
  }

  /** Follows its text into the terminal that has taken that over. */
  moveTo(xterm: Terminal): void {
    this.xterm = xterm;
  }

  dispose(): void {
    this.marker?.dispose();
  }

  private put(row: number, offset: number): void {
    const { baseY, cursorY } = this.xterm.buffer.normal;
    this.marker = this.xterm.registerMarker(row - baseY - cursorY);
    this.offset = offset;
  }
}
