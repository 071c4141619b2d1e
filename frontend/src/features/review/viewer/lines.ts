import type { FileDiffMetadata, SelectionSide } from "@pierre/diffs";
import { CR_MARK } from "../visible";

/** A line of a diff, with its number in each version that has it. */
export interface Line {
  old?: number;
  new?: number;
  text: string;
}

export type Side = "old" | "new";

/** Consecutive lines of one version of a file. */
export interface Quote {
  side: Side;
  startLine: number;
  endLine: number;
  quote: string;
}

export const LIBRARY_SIDES = { old: "deletions", new: "additions" } as const;

/** By the hunks, which the library replaces when it gets the whole file. */
const known = new WeakMap<FileDiffMetadata["hunks"], Line[]>();

/** Every line that the diff has, in unified order, whether shown or folded away. */
export function linesOf(diff: FileDiffMetadata): Line[] {
  const lines = known.get(diff.hunks) ?? listLines(diff);
  known.set(diff.hunks, lines);
  return lines;
}

function listLines({ hunks, isPartial, additionLines, deletionLines }: FileDiffMetadata): Line[] {
  const lines: Line[] = [];
  const textAt = (texts: string[], index: number) => texts[index]?.replace(/\n$/, "") ?? "";
  let [old, next] = [1, 1];
  const addUnchangedUpTo = (end: number) => {
    while (!isPartial && next < end) lines.push({ text: textAt(additionLines, next - 1), old: old++, new: next++ });
  };
  for (const hunk of hunks) {
    // An empty side is numbered after the line before it.
    const start = hunk.additionStart + (hunk.additionCount ? 0 : 1);
    addUnchangedUpTo(start);
    old = hunk.deletionStart + (hunk.deletionCount ? 0 : 1);
    next = start;
    for (const part of hunk.hunkContent) {
      const added = (offset: number) => textAt(additionLines, part.additionLineIndex + offset);
      const removed = (offset: number) => textAt(deletionLines, part.deletionLineIndex + offset);
      if (part.type === "context") {
        for (let at = 0; at < part.lines; at++) lines.push({ text: added(at), old: old++, new: next++ });
      } else {
        for (let at = 0; at < part.deletions; at++) lines.push({ text: removed(at), old: old++ });
        for (let at = 0; at < part.additions; at++) lines.push({ text: added(at), new: next++ });
      }
    }
  }
  addUnchangedUpTo(additionLines.length + 1);
  return lines;
}

export function isChanged(line: Line | undefined): boolean {
  return line !== undefined && !(line.old && line.new);
}

/** How the library names a line. */
export function addressOf(line: Line): { lineNumber: number; side: SelectionSide } {
  return line.new ? { lineNumber: line.new, side: "additions" } : { lineNumber: line.old ?? 0, side: "deletions" };
}

export function lineAt(lines: Line[], number: number, side: SelectionSide | undefined): Line | undefined {
  return lines.find((line) => (side === "deletions" ? line.old : line.new) === number);
}

/** Where a line of an earlier diff of the same file is now: the nearest with its text, or else the nearest. */
export function findAgain(lines: Line[], { old, new: next, text }: Line): number {
  // The old version stays as it is while an agent works, so its numbers hold.
  const exact = old ? lines.findIndex((line) => line.old === old && line.text === text) : -1;
  if (exact >= 0) return exact;
  const distance = (line: Line) => Math.abs((line.new ?? line.old ?? 0) - (next ?? old ?? 0));
  const hasSame = lines.some((line) => line.text === text);
  let [best, least] = [-1, Infinity];
  lines.forEach((line, index) => {
    if ((line.text === text || !hasSame) && distance(line) < least) [best, least] = [index, distance(line)];
  });
  return best;
}

export function plainText({ text }: Line): string {
  return text.endsWith(CR_MARK) ? text.slice(0, -CR_MARK.length) : text;
}

/** A comment is about the new version, unless all that changed in the selection was removed. */
export function quoteOf(selected: Line[]): Quote {
  const changed = selected.filter(isChanged);
  const side = changed.length > 0 && changed.every((line) => line.old) ? "old" : "new";
  const lines = selected.filter((line) => line[side]);
  return {
    side,
    startLine: lines[0]?.[side] ?? 0,
    endLine: lines.at(-1)?.[side] ?? 0,
    quote: lines.map(plainText).join("\n"),
  };
}
