/** Pasted text must not hold keys: an ESC in it could end the bracketed paste and run the rest. */
export function withoutControls(text: string): string {
  return text.replace(/[^\P{Cc}\t\n\r]/gu, "");
}

/** Quotes in a way that sh, bash, zsh and fish read alike. testdata/quoted.json holds this and Go's shellword together. */
export function shellQuote(word: string): string {
  // zsh expands a leading = to a program's path.
  if (/^(?!=)[\w@=+:,./-]+$/.test(word)) return word;
  return `'${[...word].map(insideQuotes).join("")}'`;
}

/** What a drop types. */
export function quotePaths(paths: string[]): string {
  return `${paths.map(shellQuote).join(" ")} `;
}

function insideQuotes(char: string): string {
  if (char === "'" || char === "\\") return `'\\${char}'`;
  const isKey = (char < " " && char !== "\n") || char === "\x7f";
  return isKey ? `'"$(printf '\\${char.charCodeAt(0).toString(8).padStart(3, "0")}')"'` : char;
}

/** The text of an OSC 52 write. A read ("?") and anything malformed give none. */
export function clipboardWrite(body: string): string | undefined {
  const data = /^[a-z0-9]*;([A-Za-z0-9+/=]+)$/.exec(body)?.[1];
  if (!data) return undefined;
  try {
    return new TextDecoder().decode(Uint8Array.from(atob(data), (char) => char.charCodeAt(0)));
  } catch {
    return undefined;
  }
}
