import type { IMarker, Terminal } from "@xterm/xterm";
import { rowText } from "../lines";

/** What is read between two turns of the event loop: a few milliseconds of work. */
const CELLS_AT_ONCE = 300_000;

/**
 * A copy of a terminal's text. Rows in the history do not change, so each is read once.
 * As the oldest leave the history, the terminal's rows move up, and `dropped` tells by how much.
 */
export class Transcript {
  rows: string[] = [];
  wrapped: boolean[] = [];
  /** How many rows have left the top of `rows` since the last reset. */
  private taken = 0;
  /** How many of `rows` are history. The marker is on the last of them. */
  private settled = 0;
  private marker: IMarker | undefined;

  constructor(private readonly xterm: Terminal) {}

  /** How many rows have left the history since the last reset, or undefined if the copy is of no more use. */
  get dropped(): number | undefined {
    if (!this.marker) return this.taken;
    return this.marker.isDisposed ? undefined : this.taken + this.settled - 1 - this.marker.line;
  }

  /** Call it when the text has been wrapped anew or replaced. */
  reset(): void {
    this.marker?.dispose();
    this.marker = undefined;
    this.rows = [];
    this.wrapped = [];
    this.taken = 0;
    this.settled = 0;
  }

  /** Reads some more, and tells whether the copy is now complete. */
  advance(): boolean {
    const { xterm } = this;
    const buffer = xterm.buffer.active;
    const gone = (this.dropped ?? this.taken + this.settled) - this.taken;
    this.rows = this.rows.slice(gone, this.settled);
    this.wrapped = this.wrapped.slice(gone, this.settled);
    this.taken += gone;

    const enough = this.rows.length + Math.ceil(CELLS_AT_ONCE / xterm.cols);
    const end = enough < buffer.baseY ? enough : buffer.length;
    for (let y = this.rows.length; y < end; y++) {
      this.rows.push(rowText(buffer, y));
      this.wrapped.push(buffer.getLine(y)?.isWrapped ?? false);
    }
    this.settled = Math.min(end, buffer.baseY);
    this.marker?.dispose();
    this.marker = this.settled > 0 ? xterm.registerMarker(this.settled - 1 - buffer.baseY - buffer.cursorY) : undefined;
    return end === buffer.length;
  }
}
