// Plain JavaScript with no imports, so that node runs this very file on headless xterm.js in test/reattach.

/**
 * @typedef {{ ybase: number, savedY: number, savedCharsets: unknown[] }} InnerBuffer
 * @typedef {object} Emulator
 * @property {(listener: () => void) => unknown} onScroll
 * @property {(listener: () => void) => unknown} onResize
 * @property {{
 *   registerEscHandler(id: { final: string }, handle: () => boolean): unknown,
 *   registerCsiHandler(id: { prefix?: string, final: string }, handle: () => boolean): unknown,
 * }} parser
 */

const CHARSETS = 4;

/**
 * Makes a saved cursor come back as in other terminals. By itself, xterm.js moves the saved row up with the text until
 * its scrollback is full, and restores only the character sets that had been chosen at some time. Both depend on
 * output that a late view never gets, so it would differ from an early one, and from the daemon.
 * No public interface reaches the saved cursor. The tests in test/reattach fail once these fields have changed.
 * @param {Emulator} xterm
 */
export function mendSavedCursor(xterm) {
  /** @type {{ normal: InnerBuffer, alt: InnerBuffer }} */
  const buffers = Reflect.get(xterm, "_core").buffers;
  let { normal } = buffers;
  let base = normal.ybase;
  const noteBase = () => {
    normal = buffers.normal;
    base = normal.ybase;
  };
  xterm.onResize(noteBase);
  xterm.onScroll(() => {
    if (normal === buffers.normal) normal.savedY += normal.ybase - base; // a reset makes a new buffer
    noteBase();
  });

  const beforeRestore = () => {
    buffers.normal.savedCharsets.length = CHARSETS;
    buffers.alt.savedCharsets.length = CHARSETS;
    return false;
  };
  xterm.parser.registerEscHandler({ final: "8" }, beforeRestore);
  xterm.parser.registerCsiHandler({ final: "u" }, beforeRestore);
  xterm.parser.registerCsiHandler({ prefix: "?", final: "l" }, beforeRestore);
}
