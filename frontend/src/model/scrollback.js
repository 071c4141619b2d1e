// Plain JavaScript with no imports, so that node runs this very file on headless xterm.js in test/reattach.
// backend/terminal/screen/history.go does the same for the daemon's screen.

/** A narrower terminal keeps as many more rows as hold the same text. */
const USUAL_COLS = 80;
/** The most rows that a lower terminal can push into the history: MaxRows. */
const SCREEN_LINES = 500;
/** However long the lines, no more is kept than a full history at the greatest width: MaxCols. */
const WIDEST_COLS = 1000;
/** xterm.js widens every row before it joins them. Past this many cells, about 40 MB, that is done in steps of this factor. */
const PEAK_CELLS = 3_000_000;
const WIDENING = 3;

/**
 * What this needs of xterm.js.
 * @typedef {object} Emulator
 * @property {number} cols
 * @property {number} rows
 * @property {{ scrollback?: number, reflowCursorLine?: boolean }} options
 * @property {{ bracketedPasteMode: boolean }} modes
 * @property {(cols: number, rows: number) => void} resize
 * @property {{ normal: { baseY: number, length: number, getLine(y: number): { isWrapped: boolean } | undefined } }} buffer
 */

/**
 * How many rows keep the latest lines of a terminal's history, and leave room for the rest of its scrollback.
 * xterm.js counts rows, and a line takes more of them in a narrow pane.
 * @param {Emulator} xterm
 * @param {number} scrollback In lines.
 * @param {number} [kept] How many of the present lines to keep.
 */
export function rowsToKeep(xterm, scrollback, kept = scrollback) {
  const buffer = xterm.buffer.normal;
  let rows = 0;
  let lines = 0;
  while (rows < buffer.baseY && lines < kept) {
    rows++;
    if (!buffer.getLine(buffer.baseY - rows)?.isWrapped) lines++;
  }
  const rowsPerLine = Math.max(1, USUAL_COLS / xterm.cols);
  const wanted = Math.max(scrollback * rowsPerLine, rows + Math.max(0, scrollback - lines) * rowsPerLine);
  return Math.ceil(Math.min(wanted, (kept * WIDEST_COLS) / xterm.cols));
}

/**
 * xterm.js's own buffer, since the public one neither counts a row's cells nor moves the cursor.
 * @typedef {{ x: number, y: number, ybase: number, lines: { length: number, get(y: number): { getTrimmedLength(): number } } }} CoreBuffer
 */

/** @type {(buffer: CoreBuffer, y: number) => number} */
const cellsIn = (buffer, y) => buffer.lines.get(y).getTrimmedLength();

/**
 * Whether the cursor is at the end of output that nobody will draw again, such as a script's question. A resize leaves any
 * other line with the cursor to its program. Those that edit a line show it by asking for bracketed paste.
 * @param {Emulator} xterm
 */
function endsInOpenLine(xterm) {
  /** @type {{ normal: CoreBuffer, active: CoreBuffer }} */
  const { normal, active } = Reflect.get(xterm, "_core").buffers;
  if (active !== normal || xterm.modes.bracketedPasteMode || normal.x === 0) return false;
  const row = normal.ybase + normal.y;
  for (let y = row + 1; y < normal.lines.length; y++) if (cellsIn(normal, y) > 0) return false;
  return normal.x === cellsIn(normal, row) && !xterm.buffer.normal.getLine(row + 1)?.isWrapped;
}

/**
 * Resizes a terminal, and drops none of the lines that its scrollback is to keep.
 * @param {Emulator} xterm
 * @param {{ cols: number, rows: number }} size
 * @param {number} scrollback In lines.
 * @param {() => void} [rewrapped] Called when the lines have their new rows, and before the oldest are dropped.
 */
export function resizeKeepingLines(xterm, { cols, rows }, scrollback, rewrapped) {
  if (cols === xterm.cols && rows === xterm.rows) return; // a new limit would reset the program's margins
  const isOpen = endsInOpenLine(xterm);
  xterm.options.reflowCursorLine = isOpen;
  if (scrollback === 0) xterm.resize(cols, rows);
  else resizeWithRoom(xterm, { cols, rows }, scrollback, rewrapped);
  /** @type {CoreBuffer} */
  const buffer = Reflect.get(xterm, "_core").buffer;
  if (isOpen) buffer.x = cellsIn(buffer, buffer.ybase + buffer.y); // xterm.js leaves the cursor in its column
}

/** @type {typeof resizeKeepingLines} */
function resizeWithRoom(xterm, { cols, rows }, scrollback, rewrapped) {
  // A wide character may leave a row's last column empty.
  const rowsPerRow = cols < xterm.cols ? Math.ceil(xterm.cols / Math.max(1, cols - 1)) : 1;
  xterm.options.scrollback = Math.max(xterm.options.scrollback ?? 0, xterm.buffer.normal.length * rowsPerRow);
  while (xterm.buffer.normal.length * cols > PEAK_CELLS && xterm.cols * WIDENING < cols) {
    xterm.resize(xterm.cols * WIDENING, xterm.rows);
  }
  xterm.resize(cols, rows);
  rewrapped?.();
  xterm.options.scrollback = rowsToKeep(xterm, scrollback, scrollback + SCREEN_LINES);
}
