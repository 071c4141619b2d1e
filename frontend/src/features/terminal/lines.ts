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

/**
 * Whether a row goes on with a word of the row above, which a program broke itself and then indented.
 * Claude Code cuts a word that is longer than a row at the pane's edge. Codex also breaks any word after a / or a -.
 */
function continuesWord(buffer: IBuffer, cols: number, row: number): boolean {
  const [, indent = "", rest = ""] = /^( +)(\S+)/.exec(rowText(buffer, row)) ?? [];
  if (!rest || /^\w+:\/\//.test(rest)) return false;
  const above = rowText(buffer, row - 1).trimEnd();
  const start = above.slice(above.lastIndexOf(" ") + 1);
  const room = cols - (columnsOf(buffer, row - 1)[above.length - 1]?.end ?? 0);
  const isLongerThanRow = start.length + rest.length > cols - indent.length;
  if (room === 0 && isLongerThanRow) return true;
  const [nextPiece = ""] = /^[^/-]*.?/.exec(rest) ?? [];
  const isBrokenAtMark = /\S[/-]$/.test(start) && nextPiece.length > room;
  return isBrokenAtMark && (isLongerThanRow || /[/.]\w/.test(rest));
}

/** A line that takes several rows, because the terminal wrapped it or a program broke a word in it. */
export interface WrappedLine {
  first: number;
  /** The text of each row, and the length of the indent that was left out before it. */
  rows: { text: string; indent: number }[];
  /** All of it. Where the line goes on out of reach, the word that this cuts is blanked. */
  text: string;
}

export function lineAround({ buffer: { active }, cols }: Terminal, row: number): WrappedLine {
  const reach = Math.ceil(REACH / cols);
  const isWrapped = (y: number) => active.getLine(y)?.isWrapped;
  const continues = (y: number) => y > 0 && (isWrapped(y) || continuesWord(active, cols, y));
  let [first, last] = [row, row];
  while (first > row - reach && continues(first)) first--;
  while (last < row + reach && continues(last + 1)) last++;
  const rows = Array.from({ length: last - first + 1 }, (_, below) => {
    const y = first + below;
    const whole = isWrapped(y + 1) ? rowText(active, y) : rowText(active, y).trimEnd();
    const text = y === first || isWrapped(y) ? whole : whole.trimStart();
    return { text, indent: whole.length - text.length };
  });
  const words = rows
    .map(({ text }) => text)
    .join("")
    .split(/([\s"])/);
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
    let rest = unit;
    for (const [below, { text, indent }] of rows.entries()) {
      if (rest < text.length) return { y: first + below + 1, span: columnsOf(buffer, first + below)[indent + rest] };
      rest -= text.length;
    }
    return undefined;
  };
  const [from, to] = [locate(index), locate(index + length - 1)];
  return from?.span && to?.span && { start: { x: from.span.start + 1, y: from.y }, end: { x: to.span.end, y: to.y } };
}
