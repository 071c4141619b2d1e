import type { IBuffer, IBufferRange, Terminal } from "@xterm/xterm";

/** How far a wrapped line is followed each way, in cells: one endless line must not stall the pointer. */
const REACH = 4096;

/** A place in a buffer. Both count from 0. */
export interface Cell {
  x: number;
  y: number;
}

/** The first row of the wrapped line that a row belongs to. */
export function firstRowOf(buffer: IBuffer, row: number): number {
  let first = row;
  while (first > 0 && buffer.getLine(first)?.isWrapped) first--;
  return first;
}

/** A row's text, without the cells at its end that nothing was written to. */
export function rowText(buffer: IBuffer, row: number): string {
  return buffer.getLine(row)?.translateToString(true) ?? "";
}

/** For each UTF-16 unit of a row's text, the column at which its character starts, and the one after that character. */
export function columnsOf(buffer: IBuffer, row: number): { start: number; end: number }[] {
  const line = buffer.getLine(row);
  const columns: { start: number; end: number }[] = [];
  const cell = buffer.getNullCell();
  for (let x = 0; line?.getCell(x, cell); x += cell.getWidth() || 1) {
    const span = { start: x, end: x + (cell.getWidth() || 1) };
    for (let unit = cell.getChars().length || 1; unit > 0; unit--) columns.push(span);
  }
  return columns;
}

/** The text from one cell up to another, with wrapped rows joined. */
export function textBetween(buffer: IBuffer, from: Cell, to: Cell): string {
  let text = "";
  for (let y = from.y; y <= to.y; y++) {
    const line = buffer.getLine(y);
    if (y > from.y && !line?.isWrapped) text += "\n";
    text += line?.translateToString(true, y === from.y ? from.x : 0, y === to.y ? to.x : undefined) ?? "";
  }
  return text;
}

export interface WrappedLine {
  first: number;
  /** The text of each row. */
  rows: string[];
  /** All of it. Where the line goes on out of reach, the word that this cuts is blanked. */
  text: string;
}

export function lineAround({ buffer: { active }, cols }: Terminal, row: number): WrappedLine {
  const reach = Math.ceil(REACH / cols);
  const continues = (y: number) => y > 0 && active.getLine(y)?.isWrapped;
  let [first, last] = [row, row];
  while (first > row - reach && continues(first)) first--;
  while (last < row + reach && continues(last + 1)) last++;
  const rows = Array.from({ length: last - first + 1 }, (_, below) => rowText(active, first + below));
  const words = rows.join("").split(/([\s"])/);
  if (continues(first)) words[0] = " ".repeat(words[0]?.length ?? 0);
  if (continues(last + 1)) words.pop();
  return { first, rows, text: words.join("") };
}

/** The cells of a part of a line's text, counted as xterm.js counts those of a link: from 1, and with the last one. */
export function rangeOf(
  buffer: IBuffer,
  { first, rows }: WrappedLine,
  index: number,
  length: number,
): IBufferRange | undefined {
  const locate = (unit: number) => {
    let [below, rest] = [0, unit];
    for (; below < rows.length - 1 && rest >= (rows[below]?.length ?? 0); below++) rest -= rows[below]?.length ?? 0;
    return { y: first + below + 1, span: columnsOf(buffer, first + below)[rest] };
  };
  const [from, to] = [locate(index), locate(index + length - 1)];
  return from.span && to.span && { start: { x: from.span.start + 1, y: from.y }, end: { x: to.span.end, y: to.y } };
}
