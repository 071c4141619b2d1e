const BUNDLED = '"JetBrains Mono", "Heed Symbols"';

export const DEFAULT_FONT_SIZE = 13;
export const MIN_FONT_SIZE = 6;
export const MAX_FONT_SIZE = 72;

export function stepFontSize(size: number, step: number): number {
  return Math.min(MAX_FONT_SIZE, Math.max(MIN_FONT_SIZE, size + step));
}

function quotedNames(family: string): string[] {
  const names = family.split(",").map((name) => name.replace(/["'\\;{}]/g, "").trim());
  return names.filter(Boolean).map((name) => `"${name}"`);
}

/** The user's font, or list of fonts, with the bundled ones behind it. */
export function fontStack(family: string): string {
  return [...quotedNames(family), BUNDLED, "monospace"].join(", ");
}

/** Says so if none of the user's fonts is installed. A page cannot list fonts, but it can see that a fallback is drawn. */
export function fontWarning(family: string): string | undefined {
  const names = quotedNames(family).join(", ");
  const ruler = document.createElement("canvas").getContext("2d");
  if (!names || !ruler) return undefined;
  const widthIn = (fonts: string) => {
    ruler.font = `40px ${fonts}`;
    return ruler.measureText("iiiWm 10").width;
  };
  const fallsBack = (fallback: string) => widthIn(`${names}, ${fallback}`) === widthIn(fallback);
  if (!fallsBack('"Inter Variable"') || !fallsBack(BUNDLED)) return undefined;
  return `The font “${family}” is not installed, so terminals use JetBrains Mono.`;
}
