// Plain JavaScript with no imports, so that node runs this very file on headless xterm.js in test/reattach.

/**
 * The parts of xterm.js that reach the saved cursor. None is public, and test/reattach fails once they have changed.
 * @typedef {object} Core
 * @property {{ ybase: number, savedY: number, savedCharsets: unknown[] }} buffer
 * @property {{ scroll(pen: unknown, isWrapped: unknown): unknown }} _bufferService
 * @property {{ eraseInDisplay(params: unknown, isSelective: unknown): unknown, restoreCursor(): boolean }} _inputHandler
 */

const CHARSETS = 4;

/**
 * Makes a saved cursor come back as in other terminals. By itself, xterm.js moves the saved row up with the text until
 * its scrollback is full, and restores only the character sets that had been chosen at some time. Both depend on
 * output that a late view never gets, so it would differ from an early one, and from the daemon.
 * @param {object} xterm
 */
export function mendSavedCursor(xterm) {
  /** @type {Core} */
  const core = Reflect.get(xterm, "_core");
  const { _bufferService: buffers, _inputHandler: handler } = core;

  /** @type {(change: Core["_bufferService"]["scroll"]) => typeof change} */
  const keepingRow = (change) => (first, second) => {
    const { buffer } = core;
    const before = buffer.ybase;
    const result = change(first, second);
    buffer.savedY += buffer.ybase - before;
    return result;
  };
  buffers.scroll = keepingRow(buffers.scroll.bind(buffers));
  handler.eraseInDisplay = keepingRow(handler.eraseInDisplay.bind(handler));

  const restore = handler.restoreCursor.bind(handler);
  handler.restoreCursor = () => {
    core.buffer.savedCharsets.length = CHARSETS;
    return restore();
  };
}
