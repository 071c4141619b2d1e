import type { Lines } from "./comments";

/**
 * Finds a note's lines in the file as it is now, where an agent may have moved them, and gives the last one's number.
 * `lines` has line 1 at index 0, and holes for lines that are not shown. The answer is undefined if they are gone.
 */
export function placeOf(note: Pick<Lines, "startLine" | "quote">, lines: (string | undefined)[]): number | undefined {
  const quoted = note.quote.split("\n");
  const written = note.startLine - 1;
  const startsAt = (index: number) => quoted.every((line, offset) => lines[index + offset] === line);
  for (let distance = 0; distance <= Math.max(written, lines.length - written); distance++) {
    const found = [written + distance, written - distance].find(startsAt);
    if (found !== undefined) return found + quoted.length;
  }
  return undefined;
}
