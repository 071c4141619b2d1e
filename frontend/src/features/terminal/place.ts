import type { IBuffer } from "@xterm/xterm";

/** Enough letters to tell one place in a conversation from another. */
const ANCHOR_LETTERS = 160;
/** Spaces, rules and frames change with the width when an agent repaints, and letters do not. */
const NOT_LETTERS = /[^\p{L}\p{N}]+/gu;

/** Where a reader who has scrolled up is, in terms that hold at any width. */
export interface Place {
  /** The letters from the top row on, and how many come before them. */
  text: string;
  offset: number;
  /** Rows without a letter that are shown above the text. */
  gap: number;
}

export function isScrolledUp(buffer: IBuffer): boolean {
  return buffer.viewportY < buffer.baseY;
}

function lettersIn(buffer: IBuffer, row: number): string {
  return buffer.getLine(row)?.translateToString(true).replace(NOT_LETTERS, "") ?? "";
}

/** Unlike placeIn, this reads only a few rows. */
export function topOf(buffer: IBuffer): Omit<Place, "offset"> {
  let text = "";
  let gap = 0;
  for (let row = buffer.viewportY; row < buffer.length && text.length < ANCHOR_LETTERS; row++) {
    text += lettersIn(buffer, row);
    if (!text) gap++;
    if (text && row >= buffer.baseY) break; // the screen's text may yet change
  }
  return { text: text.slice(0, ANCHOR_LETTERS), gap };
}

export function placeIn(buffer: IBuffer): Place | undefined {
  if (!isScrolledUp(buffer)) return undefined;
  let offset = 0;
  for (let row = 0; row < buffer.viewportY; row++) offset += lettersIn(buffer, row).length;
  return { ...topOf(buffer), offset };
}

/** Looks upward from the old place first, since lines are mostly taken away above it. */
export function findPlace(buffer: IBuffer, { text, offset, gap }: Place): number | undefined {
  const rows = Array.from({ length: buffer.length }, (_, row) => lettersIn(buffer, row));
  const all = rows.join("");
  const above = all.lastIndexOf(text, offset);
  let before = above < 0 ? all.indexOf(text) : above;
  if (before < 0) return undefined;
  const found = rows.findIndex((letters) => {
    before -= letters.length;
    return before < 0;
  });
  const row = Math.max(0, (found < 0 ? rows.length : found) - gap);
  return row < buffer.baseY ? row : undefined;
}

/** A cell by its line, which a resize only cuts into other rows. */
export interface Cell {
  line: number;
  column: number;
}

export function cellAt(buffer: IBuffer, row: number, cols: number): Cell {
  const cell = { line: 0, column: 0 };
  for (let y = 1; y <= row; y++) {
    const isWrapped = buffer.getLine(y)?.isWrapped;
    cell.column = isWrapped ? cell.column + cols : 0;
    if (!isWrapped) cell.line++;
  }
  return cell;
}

export function rowOf(buffer: IBuffer, { line, column }: Cell, cols: number): number {
  let row = 0;
  for (let passed = 0; passed < line && row < buffer.length; ) if (!buffer.getLine(++row)?.isWrapped) passed++;
  for (let rest = column; rest >= cols && buffer.getLine(row + 1)?.isWrapped; rest -= cols) row++;
  return row;
}
