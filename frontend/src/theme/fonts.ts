const BUNDLED = '"JetBrains Mono", "Heed Symbols"';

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
