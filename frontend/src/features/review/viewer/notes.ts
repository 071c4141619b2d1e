import type { Note } from "../comments/comments";
import { placeOf, type Texts } from "../comments/place";
import type { Entry } from "./files";
import { type Line, plainText, type Side } from "./lines";
import { linesIn } from "./screen";

/** A comment with the line that it stands under, or with none if it stands at the top of its file. */
export interface PlacedNote {
  note: Note;
  line?: Line;
}

export function textsOf(entry: Entry | undefined, side: Side): Texts {
  const texts: Texts = [];
  for (const line of linesIn(entry)) {
    const number = line[side];
    if (number) texts[number - 1] = plainText(line);
  }
  return texts;
}

export function placeNotes(entry: Entry, notes: Note[], isHidden: (line: Line) => boolean): PlacedNote[] {
  return notes.map((note) => {
    const lines = linesIn(entry);
    const last = placeOf(note, textsOf(entry, note.side));
    const line = last ? lines.find((line) => line[note.side] === last) : undefined;
    return { note, line: line && !isHidden(line) ? line : undefined };
  });
}
