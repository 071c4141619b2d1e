import type { Lines } from "./comments";

/** A file's lines, with line 1 at index 0, and holes for those that have not been fetched. */
export type Texts = (string | undefined)[];

const NEIGHBOURS = 3;
/** A longer line is generated, and would only fill the store. */
const MAX_NEIGHBOUR = 1000;

/** The lines around a note's own, by which it tells those from others like them. */
export function neighboursOf({ startLine, endLine }: Pick<Lines, "startLine" | "endLine">, lines: Texts) {
  const upToHole = (indexAt: (step: number) => number) => {
    const found = Array.from({ length: NEIGHBOURS }, (_, step) => lines[indexAt(step)]);
    const hole = found.findIndex((line) => line === undefined || line.length > MAX_NEIGHBOUR);
    return hole < 0 ? found : found.slice(0, hole);
  };
  return {
    before: [...upToHole((step) => startLine - 2 - step).reverse(), ""].join("\n"),
    after: ["", ...upToHole((step) => endLine + step)].join("\n"),
  };
}

/**
 * Finds a note's lines in the file as it is now, where an agent may have moved them, and gives the last one's number.
 * It takes those with the most of the note's neighbours, and of those the nearest, as the daemon does when it sends.
 * The answer is undefined if they are gone, or if it would be a guess.
 */
export function placeOf(note: Pick<Lines, "startLine" | "quote" | "before" | "after">, lines: Texts) {
  const { quote, before = "", after = "" } = note;
  const quoted = quote.split("\n");
  const piece = (before + quote + after).split("\n");
  const above = before.split("\n").length - 1;
  const written = note.startLine - 1;
  const places: { start: number; missing: number; distance: number }[] = [];
  lines.forEach((_, start) => {
    if (!quoted.every((line, offset) => lines[start + offset] === line)) return;
    const missing = piece.filter((line, offset) => lines[start - above + offset] !== line).length;
    places.push({ start, missing, distance: Math.abs(start - written) });
  });
  const [best, next] = places.sort((a, b) => a.missing - b.missing || a.distance - b.distance || b.start - a.start);
  if (!best) return undefined;
  const differs = piece.some((line, offset) => (lines[best.start - above + offset] ?? line) !== line);
  // At the edge of a change, a few neighbours have not been fetched.
  const fits = !differs && best.missing <= Math.max(0, piece.length - quoted.length - 1) / 2;
  const hasRival = lines[written] === undefined || next?.missing === best.missing;
  return fits || best.distance === 0 || !hasRival ? best.start + quoted.length : undefined;
}
