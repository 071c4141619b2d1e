/** Controls other than tab and line feed, and what is invisible or turns the text around. Emoji need their joiner. */
const HIDDEN = /(?![\t\n\u200c\u200d])[\p{Cc}\p{Cf}\u2028\u2029]/gu;
const NAMES: Record<string, string> = { "\r": "CR", "\n": "LF", "\t": "TAB", "\x1b": "ESC", "\ufeff": "BOM" };

export const CR_MARK = "‹CR›";

function mark(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  return `‹${NAMES[character] ?? `U+${code.toString(16).toUpperCase().padStart(4, "0")}`}›`;
}

/** Spells out the characters that could make a file's text look like other text. */
export function visibleText(text: string): string {
  return text.replace(HIDDEN, mark);
}

export function visibleName(path: string): string {
  return visibleText(path).replace(/[\t\n]/g, mark);
}
