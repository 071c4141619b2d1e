// Plain JavaScript with no imports, so that node runs this very file on headless xterm.js in test/reattach.

/** Synchronized output: xterm.js paints nothing while this mode is set. */
const PAINT_MODE = 2026;
const HOLD_PAINT = `\x1b[?${PAINT_MODE}h`;
const RELEASE_PAINT = `\x1b[?${PAINT_MODE}l`;
/** CAN ends any open sequence; xterm.js's full reset leaves a hidden cursor hidden. */
const RESET = "\x18\x1bc\x1b[?25h";

/**
 * What a replay needs of xterm.js.
 * @typedef {object} Emulator
 * @property {(data: string, parsed?: () => void) => void} write
 * @property {{ registerCsiHandler(id: { prefix: string, final: string }, handle: (params: unknown[]) => boolean): unknown }} parser
 */

/**
 * Empties a terminal for a replay, and paints once, at its end. That is faster, and the replay that follows a flood
 * does not flicker. xterm.js parses later than it is written to, so both ends take effect in the order of the output.
 */
export class Replay {
  /** Whether what is being parsed is history. A new terminal begins with a replay. */
  underWay = true;
  #holdsPaint = false;
  #xterm;

  /** @param {Emulator} xterm */
  constructor(xterm) {
    this.#xterm = xterm;
    // Agents end each of their own frames by resetting the same mode, and a replay is full of those.
    xterm.parser.registerCsiHandler(
      { prefix: "?", final: "l" },
      (modes) => this.#holdsPaint && modes.every((mode) => mode === PAINT_MODE),
    );
  }

  begin() {
    this.#xterm.write(RESET + HOLD_PAINT, () => {
      this.underWay = true;
      this.#holdsPaint = true;
    });
  }

  /** @param {() => void} [parsed] Called once the whole replay is on the screen. */
  end(parsed) {
    this.#xterm.write("", () => {
      this.#holdsPaint = false;
    });
    this.#xterm.write(RELEASE_PAINT, () => {
      this.underWay = false;
      parsed?.();
    });
  }
}
