import type { Note } from "../comments/comments";
import { placeOf } from "../comments/place";
import type { Entry } from "./files";
import { type Line, plainText } from "./lines";
import { linesIn } from "./screen";

/** A comment with the line that it stands under, or with none if it stands at the top of its file. */
export interface PlacedNote {
  note: Note;
  line?: Line;
}

export function placeNotes(entry: Entry, notes: Note[], isHidden: (line: Line) => boolean): PlacedNote[] {
  return notes.map((note) => {
    const lines = linesIn(entry);
    const texts: string[] = [];
    for (const line of lines) {
      const number = line[note.side];
      if (number) texts[number - 1] = plainText(line);
    }
    const last = placeOf(note, texts);
    const line = last ? lines.find((line) => line[note.side] === last) : undefined;
    return { note, line: line && !isHidden(line) ? line : undefined };
  });
}
