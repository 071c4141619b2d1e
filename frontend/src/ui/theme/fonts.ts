import { hasFonts } from "./faces";

const BUNDLED = '"JetBrains Mono", "Heed Symbols"';
const LAST_GOOD_KEY = "lastGoodFont";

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

/** Whether none of these fonts is installed. A page cannot list fonts, but it can see that a fallback is drawn. */
function isMissing(family: string): boolean {
  const names = quotedNames(family).join(", ");
  const ruler = document.createElement("canvas").getContext("2d");
  if (!names || !ruler) return false;
  const widthIn = (fonts: string) => {
    ruler.font = `40px ${fonts}`;
    return ruler.measureText("iiiWm 10").width;
  };
  const fallsBack = (fallback: string) => widthIn(`${names}, ${fallback}`) === widthIn(fallback);
  return fallsBack('"Inter Variable"') && fallsBack(BUNDLED);
}

let latest: { wanted: string; used: string } | undefined;

/** A font that is not installed leaves the last one that was, also after a restart. */
function usedFont(wanted: string): string {
  if (!hasFonts.value) return wanted; // a bundled one would seem to be missing
  if (latest?.wanted === wanted) return latest.used;
  latest = { wanted, used: wanted };
  try {
    if (isMissing(wanted)) {
      latest.used = "";
      const lastGood = localStorage.getItem(LAST_GOOD_KEY) ?? "";
      if (!isMissing(lastGood)) latest.used = lastGood;
    } else localStorage.setItem(LAST_GOOD_KEY, wanted);
  } catch {
    // Without storage, the bundled font stands in.
  }
  return latest.used;
}

/** The user's font, or list of fonts, with the bundled ones behind it. */
export function fontStack(family: string): string {
  return [...quotedNames(usedFont(family)), BUNDLED, "monospace"].join(", ");
}

export function fontWarning(family: string): string | undefined {
  const used = usedFont(family);
  if (used === family) return undefined;
  return `The font “${family}” is not installed, so terminals keep ${used || "JetBrains Mono"}. It is fontFamily in config.toml.`;
}
