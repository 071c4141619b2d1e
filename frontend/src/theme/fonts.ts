const BUNDLED = '"JetBrains Mono", "Heed Symbols"';
/** A character from each bundled file, since a file is loaded only for text that needs it. */
const SAMPLE = "W⎿⏵⧉";

export const DEFAULT_FONT_SIZE = 13;
export const MIN_FONT_SIZE = 6;
export const MAX_FONT_SIZE = 72;

export function stepFontSize(size: number, step: number): number {
  return Math.min(MAX_FONT_SIZE, Math.max(MIN_FONT_SIZE, size + step));
}

/** The user's font, or list of fonts, with the bundled ones behind it. */
export function fontStack(family: string): string {
  const names = family.split(",").map((name) => name.replace(/["'\\;{}]/g, "").trim());
  return [...names.filter(Boolean).map((name) => `"${name}"`), BUNDLED, "monospace"].join(", ");
}

/** xterm.js measures each style once, and would keep a fallback's widths if the font came later. */
export async function loadFonts(): Promise<void> {
  const styles = ["normal", "bold", "italic", "italic bold"];
  await Promise.allSettled(styles.map((style) => document.fonts.load(`${style} 1em ${BUNDLED}`, SAMPLE)));
}
