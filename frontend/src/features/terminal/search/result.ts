import type { IBuffer } from "@xterm/xterm";
import { columnsOf, rowText } from "../lines";
import type { Stretch } from "./highlights";
import type { Match, Matches } from "./matches";

/** What one search found, with the rows as they were then. */
export interface Result {
  matches: Matches;
  rows: string[];
  /** How many rows had left the history. */
  dropped: number;
}

/** Tells where a result's matches are in a buffer, whose rows have since moved up by `shift`. Use it before the buffer changes again. */
export class Places {
  private readonly read = new Map<number, { text: string; columns: ReturnType<typeof columnsOf> }>();

  constructor(
    private readonly buffer: IBuffer,
    private readonly result: Result,
    private readonly shift: number,
  ) {}

  /** The cells of one match, from the row `top` to the one before `bottom`. */
  of(index: number, top = 0, bottom = this.buffer.length): Stretch[] {
    const match = this.result.matches.at(index);
    if (!match) return [];
    const { rows } = this.result;
    const stretches: Stretch[] = [];
    let { row, offset, length } = match;
    while (length > 0 && row < rows.length && row - this.shift < bottom) {
      const units = Math.min(length, (rows[row]?.length ?? 0) - offset);
      const stretch = row - this.shift >= top && this.inRow({ row, offset, length: units });
      if (stretch) stretches.push(stretch);
      length -= units;
      offset = 0;
      row++;
    }
    return stretches;
  }

  ofAll(top: number, bottom: number): Stretch[] {
    const { matches } = this.result;
    // The one before may reach down into these rows.
    const first = matches.countBefore(top + this.shift) - 1;
    const count = matches.countBefore(bottom + this.shift) - first;
    return Array.from({ length: count }, (_, next) => this.of(first + next, top, bottom)).flat();
  }

  /** Gives nothing if a program has written over the match. */
  private inRow({ row, offset, length }: Match): Stretch | undefined {
    const y = row - this.shift;
    const now = this.read.get(y) ?? { text: rowText(this.buffer, y), columns: columnsOf(this.buffer, y) };
    this.read.set(y, now);
    const isThere = now.text.startsWith(this.result.rows[row]?.slice(offset, offset + length) ?? "", offset);
    const [first, last] = [now.columns[offset], now.columns[offset + length - 1]];
    return isThere && first && last ? { y, start: first.start, end: last.end } : undefined;
  }
}
