import type { CodeViewLineSelection } from "@pierre/diffs";
import { signal } from "@preact/signals";
import type { Entry, Files } from "./files";
import { addressOf, findAgain, isChanged, type Line, lineAt } from "./lines";
import { linesIn, type Place, type Screen } from "./screen";

/** The selected lines reach from `anchor` to `line`. */
interface Selected extends Place {
  anchor?: Line;
}

export type Direction = 1 | -1;

/** The line that keys act on, and the lines that are selected with it. */
export class Cursor {
  readonly selected = signal<Selected | undefined>(undefined);
  /** The file that keys act on. */
  readonly fileId = signal("");
  /** Whether the screen was last moved to the cursor. It then counts as there, also before the next frame. */
  private leads = false;

  constructor(
    private readonly files: Files,
    private readonly screen: Screen,
  ) {}

  /** Where the cursor is, unless the reader has scrolled away from it: then the top of the screen. */
  get place(): Selected | undefined {
    const selected = this.selected.peek();
    if (selected && (this.leads || selected.anchor || this.screen.isOnScreen(selected))) return selected;
    const first = this.files.entries.peek()[0];
    return this.screen.position ?? (first && { id: first.id });
  }

  get entry(): Entry | undefined {
    return this.files.get(this.place?.id);
  }

  get lines(): Line[] {
    const { id, line, anchor = line } = this.place ?? {};
    if (!line || !anchor) return [];
    const lines = linesIn(this.files.get(id));
    const ends = [findAgain(lines, anchor), findAgain(lines, line)];
    return lines.slice(Math.min(...ends), Math.max(...ends) + 1);
  }

  /** The reader moves the screen by other means. */
  letGo(): void {
    this.leads = false;
  }

  noteScroll(): void {
    this.fileId.value = this.place?.id ?? "";
  }

  set(selected: Selected | undefined): void {
    this.note(selected);
    const { id, line, anchor = line } = selected ?? {};
    const [from, to] = [anchor && addressOf(anchor), line && addressOf(line)];
    const range = from && to && { start: from.lineNumber, side: from.side, end: to.lineNumber, endSide: to.side };
    // Side by side, a removed line and the one that replaces it are two stops in one row.
    const activeLineSide = anchor === line && isChanged(line) ? to?.side : undefined;
    this.screen.view.setSelectedLines(id && range ? { id, range } : null, { notify: false, activeLineSide });
  }

  /** Takes over a selection that was made with the pointer. */
  adopt(selection: CodeViewLineSelection | null): void {
    if (!selection) {
      this.note(undefined);
      return;
    }
    const { start, side, end, endSide = side } = selection.range;
    const lines = linesIn(this.files.get(selection.id));
    this.note({ id: selection.id, anchor: lineAt(lines, start, side), line: lineAt(lines, end, endSide) });
  }

  /** Keeps the cursor on its line after the files have changed. */
  followChange(): void {
    const { id, line } = this.selected.peek() ?? {};
    const lines = linesIn(this.files.get(id));
    if (!id || !this.files.get(id)) this.set(undefined);
    else if (line && !lines.includes(line)) this.set({ id, line: lines[findAgain(lines, line)] });
  }

  collapse(): void {
    const selected = this.selected.peek();
    this.set(selected && { id: selected.id, line: selected.line });
  }

  goTo(place: Selected, align: "start" | "center" | "nearest"): void {
    this.leads = true;
    this.set(place);
    this.screen.reveal(place, align);
  }

  /** Goes with Find, which moves the screen itself. */
  followMatch(): void {
    const { match } = this.screen;
    this.leads = match !== undefined;
    if (match) this.set(match);
  }

  /** Does nothing if the reader has scrolled away. */
  keepInView(align: "center" | "nearest"): void {
    const selected = this.selected.peek();
    if (selected?.line && this.leads) this.screen.reveal(selected, align);
  }

  /** Moves over lines, and over the header of each file. */
  step(direction: Direction): void {
    const place = this.place;
    const entry = this.entry;
    if (!place || !entry) return;
    const line = this.nextLine(entry, place.line, direction, () => true);
    const neighbour = this.files.entries.peek()[entry.index + direction];
    if (line) this.goTo({ id: entry.id, line }, "nearest");
    else if (direction < 0 && place.line) this.goToHeader(entry);
    else if (neighbour && direction > 0) this.goToHeader(neighbour);
    else if (neighbour) this.goToEndOf(neighbour);
  }

  extend(direction: Direction): void {
    const { place, entry } = this;
    if (!place?.line || !entry) {
      this.step(direction);
      return;
    }
    const line = this.nextLine(entry, place.line, direction, () => true);
    if (line) this.goTo({ id: entry.id, line, anchor: place.anchor ?? place.line }, "nearest");
  }

  /** Goes to the first line of the next run of changed lines, or to a file that has no lines to show. */
  stepChange(direction: Direction): void {
    const { place, entry } = this;
    if (!place || !entry) return;
    const startsChange = (lines: Line[], index: number) => isChanged(lines[index]) && !isChanged(lines[index - 1]);
    const here = this.nextLine(entry, place.line, direction, startsChange);
    const neighbour = this.files.entries.peek()[entry.index + direction];
    if (here) {
      this.goTo({ id: entry.id, line: here }, "center");
    } else if (neighbour) {
      const lines = neighbour.folded ? [] : linesIn(neighbour);
      const starts = lines.filter((_, index) => startsChange(lines, index));
      const line = starts.at(direction > 0 ? 0 : -1);
      this.goTo({ id: neighbour.id, line }, line ? "center" : "start");
    }
  }

  stepFile(direction: Direction): void {
    const entry = this.entry;
    const next = entry && (this.files.entries.peek()[entry.index + direction] ?? (direction < 0 && entry));
    if (next) this.goTo({ id: next.id }, "start");
  }

  goToEdge(direction: Direction): void {
    const entry = this.files.entries.peek().at(direction < 0 ? 0 : -1);
    if (entry && direction < 0) this.goTo({ id: entry.id }, "start");
    else if (entry) this.goToEndOf(entry);
  }

  private goToEndOf(entry: Entry): void {
    const line = entry.folded ? undefined : linesIn(entry).findLast((line) => !this.screen.isHidden(entry.id, line));
    this.goTo({ id: entry.id, line }, "nearest");
  }

  /** The library would bring in the whole file, where the cursor needs only its header. */
  private goToHeader(entry: Entry): void {
    const line = this.nextLine(entry, undefined, 1, () => true);
    this.leads = true;
    this.set({ id: entry.id });
    this.screen.reveal({ id: entry.id, line }, "nearest");
  }

  private note(selected: Selected | undefined): void {
    const isRange = selected?.anchor !== selected?.line;
    this.selected.value = selected && { ...selected, anchor: isRange ? selected.anchor : undefined };
    if (selected) this.fileId.value = selected.id;
  }

  /** With no line given, it starts at the file's header. */
  private nextLine(
    entry: Entry,
    from: Line | undefined,
    direction: Direction,
    fits: (lines: Line[], index: number) => boolean,
  ): Line | undefined {
    const lines = entry.folded ? [] : linesIn(entry);
    for (let index = (from ? findAgain(lines, from) : -1) + direction; ; index += direction) {
      const line = lines[index];
      if (!line || (fits(lines, index) && !this.screen.isHidden(entry.id, line))) return line;
    }
  }
}
