// Plain JavaScript, so that node runs this very file on headless xterm.js in test/reattach.
import { useGraphemes } from "./graphemes.js";
import { mendSavedCursor } from "./savedCursor.js";

/**
 * Makes a new xterm.js show what the daemon's screen does.
 * @param {Parameters<typeof useGraphemes>[0]} xterm
 */
export function prepareEmulator(xterm) {
  useGraphemes(xterm);
  mendSavedCursor(xterm);
  resizeInOrder(xterm);
  fitAlternateScreen(xterm);
}

/**
 * A resize has its place in the output, and is made from a write's callback. xterm.js would first parse all that is
 * queued behind it, at the old size, unless it takes itself to be doing so already. No public interface prevents that.
 * @param {object} xterm
 */
function resizeInOrder(xterm) {
  /** @type {{ resize(cols: number, rows: number): void, _writeBuffer: { _isSyncWriting: boolean } }} */
  const core = Reflect.get(xterm, "_core");
  const resize = core.resize.bind(core);
  core.resize = (cols, rows) => {
    core._writeBuffer._isSyncWriting = true;
    try {
      resize(cols, rows);
    } finally {
      core._writeBuffer._isSyncWriting = false;
    }
  };
}

/**
 * @typedef {object} AlternateBuffer
 * @property {() => void} clear
 * @property {() => unknown} getNullCell
 * @property {{ length: number, get(y: number): { resize(cols: number, fill: unknown): void } }} lines
 */

/**
 * An alternate screen that is not in use keeps its old number of rows when the terminal gets shorter, and so
 * has a scrollback the next time that it is used. One in use keeps the cells past a new right edge, and a copy has them.
 * @param {object} xterm
 */
function fitAlternateScreen(xterm) {
  /** @type {{ cols: number, onResize(listener: () => void): unknown, buffers: { active: unknown, alt: AlternateBuffer } }} */
  const core = Reflect.get(xterm, "_core");
  core.onResize(() => {
    const { active, alt } = core.buffers;
    if (active !== alt) alt.clear();
    for (let y = 0; y < alt.lines.length; y++) alt.lines.get(y).resize(core.cols, alt.getNullCell());
  });
}
