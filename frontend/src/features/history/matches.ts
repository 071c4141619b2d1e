/** Marking more would only slow the page. */
const MAX_MARKS = 500;
/** An excerpt starts at most this far before its match, so that a narrow row still shows the match. */
const LEAD = 24;
const EXCERPT = 200;

export interface Piece {
  text: string;
  isMatch: boolean;
}

/** Matches as the daemon does: in any case, and with the Turkish i's as one letter. */
function patternOf(query: string): RegExp {
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/[iIıİ]/g, "[iIıİ]"), "giu");
}

/** Cuts a text at its matches. The pieces add up to the text. */
export function pieces(text: string, query: string): Piece[] {
  const found: Piece[] = [];
  let end = 0;
  for (const match of query ? text.matchAll(patternOf(query)) : []) {
    if (found.length >= 2 * MAX_MARKS) break;
    found.push({ text: text.slice(end, match.index), isMatch: false }, { text: match[0], isMatch: true });
    end = match.index + match[0].length;
  }
  return [...found, { text: text.slice(end), isMatch: false }].filter((piece) => piece.text);
}

/** The part of a text around its first match, or else its start. */
export function excerpt(text: string, query: string): string {
  const at = query ? text.search(patternOf(query)) : 0;
  if (at <= LEAD) return text.slice(0, EXCERPT + query.length);
  const lead = text.slice(at - LEAD, at).replace(/^\S*\s+|^[\udc00-\udfff]/, "");
  return `…${lead}${text.slice(at, at + EXCERPT + query.length)}`;
}
