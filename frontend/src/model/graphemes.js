// Which characters share a cell, and how wide that is. backend/terminal/grapheme has the same rules, and explains them.
// Plain JavaScript, so that node runs this very file on headless xterm.js in test/reattach.
import { RUNS } from "./graphemeTable.js";

// The classes of characters, in the order of tables.mjs.
const NARROW = 0;
const WIDE = 1;
const MARK = 2;
const SPACING_MARK = 3;
const NARROW_EMOJI = 4;
const WIDE_EMOJI = 5;
const KEYCAP_BASE = 6;
const FLAG_HALF = 7;
const SKIN_TONE = 8;
const JOINER = 9;
const EMOJI_SELECTOR = 10;

const CODE_POINTS = 0x110000;
/** A packed cluster counts, above its kind, the characters that have joined it. Past so many only marks do. */
const MAX_JOINED = 15;
const JOINED_SHIFT = 7;

/** Each code point's class. Most are 0, and so take no memory. */
const classes = new Uint8Array(CODE_POINTS);
RUNS.forEach((run, i) => {
  if (run & 15) classes.fill(run & 15, run >> 4, (RUNS[i + 1] ?? CODE_POINTS << 4) >> 4);
});

/** A cluster as xterm.js packs it. `kind` is the class that decides what can join next. */
const cluster = (/** @type {number} */ kind, /** @type {number} */ width, joins = false) =>
  (kind << 3) | (width << 1) | (joins ? 1 : 0);
const widthOf = (/** @type {number} */ packed) => /** @type {0 | 1 | 2} */ ((packed >> 1) & 3);

/**
 * @param {number} code
 * @param {number} preceding The cluster before, or 0 after any control.
 */
function charProperties(code, preceding) {
  const found = classes[code] ?? NARROW;
  if (found === NARROW || found === KEYCAP_BASE) return cluster(found, 1);
  const joined = preceding >> JOINED_SHIFT;
  const next = follow(joined === MAX_JOINED ? MARK : (preceding >> 3) & 15, widthOf(preceding), found);
  return next & 1 ? next | (Math.min(joined + 1, MAX_JOINED) << JOINED_SHIFT) : next;
}

/**
 * @param {number} kind The kind of the cluster before.
 * @param {number} width Its width.
 * @param {number} found The next character's class.
 */
function follow(kind, width, found) {
  const isEmoji = kind === NARROW_EMOJI || kind === WIDE_EMOJI;
  switch (found) {
    case WIDE:
      return cluster(WIDE, 2);
    case NARROW_EMOJI:
    case WIDE_EMOJI:
      return kind === JOINER || found === WIDE_EMOJI ? cluster(WIDE_EMOJI, 2, kind === JOINER) : cluster(found, 1);
    case SKIN_TONE:
      return cluster(WIDE_EMOJI, 2, isEmoji);
    case FLAG_HALF:
      return kind === FLAG_HALF ? cluster(WIDE, 2, true) : cluster(FLAG_HALF, 1);
    case SPACING_MARK:
      return width === 1 ? cluster(WIDE, 2, true) : cluster(NARROW, 1);
  }
  if (found === EMOJI_SELECTOR && kind === KEYCAP_BASE) return cluster(WIDE, 2, true);
  if (!isEmoji) return cluster(MARK, width, true);
  if (found === EMOJI_SELECTOR) return cluster(WIDE_EMOJI, 2, true);
  return cluster(found === JOINER ? JOINER : kind, width, true);
}

const provider = {
  version: "heed",
  charProperties,
  wcwidth: (/** @type {number} */ code) => widthOf(charProperties(code, 0)),
};

/** @param {{ unicode: { register(widths: typeof provider): void, activeVersion: string } }} xterm */
export function useGraphemes(xterm) {
  xterm.unicode.register(provider);
  xterm.unicode.activeVersion = provider.version;
}
