// Plain JavaScript with no imports, so that node runs this very file on headless xterm.js in test/reattach.

/**
 * The parts of xterm.js that hold its text. None is public, and test/reattach fails once they have changed.
 * @typedef {{ ybase: number, ydisp: number, _bufferService: unknown, _optionsService: unknown }} Buffer
 * @typedef {object} Buffers
 * @property {Buffer} _normal
 * @property {Buffer} _alt
 * @property {Buffer} _activeBuffer
 * @property {{ value: Buffer }} _normalBuffer
 * @property {{ value: Buffer }} _altBuffer
 * @property {{ fire(event: { activeBuffer: Buffer, inactiveBuffer: Buffer }): void }} _onBufferActivate
 * @typedef {object} Core
 * @property {Buffers} buffers
 * @property {unknown} _bufferService
 * @property {unknown} optionsService
 * @property {{ _nextId: unknown, _entriesWithId: unknown, _dataByLinkId: unknown }} _oscLinkService
 * @property {{ _curAttrData: unknown }} _inputHandler
 * @typedef {{ options: { scrollback?: number } }} Emulator
 */

/**
 * Gives a terminal the text, cursor, markers and links of another, which has the same size and modes, and is of no use
 * afterwards. xterm.js has no way to add lines above its screen, so history is parsed in a terminal that nobody sees.
 * The reader stays as far from the bottom as they were.
 * @param {Emulator} xterm
 * @param {Emulator} donor
 */
export function takeOver(xterm, donor) {
  /** @type {[Core, Core]} */
  const [core, other] = [Reflect.get(xterm, "_core"), Reflect.get(donor, "_core")];
  const { buffers } = core;
  const { _normal: normal, _alt: alt, _activeBuffer: active } = other.buffers;
  const scrolledUp = buffers._normal.ybase - buffers._normal.ydisp;
  normal.ydisp = Math.max(normal.ybase - scrolledUp, 0);
  // A new limit resets the margins of the buffers in use.
  xterm.options.scrollback = donor.options.scrollback;
  for (const buffer of [normal, alt]) {
    buffer._bufferService = core._bufferService;
    buffer._optionsService = core.optionsService;
  }
  // These two dispose of the old buffers, and so of their links.
  buffers._normalBuffer.value = normal;
  buffers._altBuffer.value = alt;
  Object.assign(buffers, { _normal: normal, _alt: alt, _activeBuffer: active });

  const { _nextId, _entriesWithId, _dataByLinkId } = other._oscLinkService;
  Object.assign(core._oscLinkService, { _nextId, _entriesWithId, _dataByLinkId });
  core._inputHandler._curAttrData = other._inputHandler._curAttrData; // it names the link that is open
  buffers._onBufferActivate.fire({ activeBuffer: active, inactiveBuffer: active === normal ? alt : normal });
}
