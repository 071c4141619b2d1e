import type { CodeViewOptions, DiffLineAnnotation, FileDiffMetadata, SelectionSide } from "@pierre/diffs";
import { effect, signal, untracked } from "@preact/signals";
import { editFile } from "../../../model/actions/editing";
import type { Host } from "../../../model/host/host";
import type { Diff } from "../../../model/types";
import type { ReviewSubject } from "../../../model/window/review";
import type { WindowState } from "../../../model/window/state";
import type { Comments } from "../comments/comments";
import { neighboursOf } from "../comments/place";
import { hasLines } from "../facts";
import { Cursor } from "./cursor";
import { type Entry, Files } from "./files";
import { type Look, lookOptions, nameButtons } from "./library";
import { addressOf, isChanged, type Line, lineAt, plainText, quoteOf } from "./lines";
import { type PlacedNote, placeNotes, textsOf } from "./notes";
import { linesIn, type Place, type Position, Screen } from "./screen";

const TOP_OF_FILE = { side: "additions", lineNumber: 0 } as const;

/** Where the reader was in each diff, for when they come back from another tab. */
const positions = new Map<string, Position | undefined>();

export function annotationOf({ line }: { line?: Line }): DiffLineAnnotation {
  return line ? addressOf(line) : TOP_OF_FILE;
}

/** One subject's diff on screen: which version of it is shown, and what the reader does with its lines. */
export class Reader {
  readonly files: Files;
  readonly screen: Screen;
  readonly cursor: Cursor;
  /** A newer diff, held back since it would change what the reader is busy with. */
  readonly waiting = signal<{ diff: Diff; entries: Entry[] } | undefined>(undefined);
  /** The comments of each file that has any. */
  readonly notes = signal(new Map<string, PlacedNote[]>());
  private latest: Diff | undefined;
  /** The file whose added context has yet to be drawn. */
  private widenedId: string | undefined;
  private readonly positionKey: string;

  constructor(
    private readonly host: Host,
    private readonly win: WindowState,
    private readonly subject: ReviewSubject,
    private readonly comments: Comments,
  ) {
    this.files = new Files(host.client, subject.terminalId);
    this.screen = new Screen(this.files);
    this.cursor = new Cursor(this.files, this.screen);
    this.positionKey = [subject.terminalId, subject.since, subject.turn].join();
  }

  /** Returns the function that stops it. */
  start(root: HTMLElement): () => void {
    const { screen, cursor } = this;
    screen.view.setup(root);
    const stops = [
      effect(() => this.draw()),
      effect(() => {
        void [cursor.selected.value, this.comments.editedId.value, this.win.review.hasKeyboard.value];
        untracked(() => this.showUnlessBusy());
      }),
      screen.view.subscribeToScroll(() => cursor.noteScroll()),
    ];
    return () => {
      positions.set(this.positionKey, screen.view.getScrollTop() > 0 ? screen.position : undefined);
      this.latest = undefined;
      for (const stop of stops) stop();
      screen.dispose();
    };
  }

  setLook(look: Look): void {
    const options: CodeViewOptions<undefined, undefined> = {
      ...lookOptions(look),
      enableLineSelection: true,
      enableGutterUtility: true,
      // These two only make the library leave room for what Slots.tsx puts there.
      renderCustomHeader: () => undefined,
      renderAnnotation: () => undefined,
      onSelectedLinesChange: (selection) => this.cursor.adopt(selection),
      onGutterUtilityClick: (range, { item }) => {
        this.cursor.adopt({ id: item.id, range });
        void this.comment();
      },
      onPostRender: (file) => {
        nameButtons(file);
        this.followWidening();
      },
      onSearchStateChange: (state) => this.followFind(state !== undefined),
      onItemCollapsedChange: (_, { id, collapsed }) => this.files.update(id, { folded: collapsed === true }),
      loadDiffFiles: (diff) => this.loadVersions(diff),
    };
    this.screen.configure(options);
  }

  /** Takes the newest diff. */
  async offer(diff: Diff): Promise<void> {
    this.latest = diff;
    const remembered = positions.get(this.positionKey)?.id ?? "";
    const entries = await this.files.prepare(diff, [...this.screen.drawn, remembered]);
    if (this.latest !== diff) return;
    this.waiting.value = { diff, entries };
    this.showUnlessBusy();
  }

  showWaiting(): void {
    const { files, screen, cursor } = this;
    const waiting = this.waiting.peek();
    if (!waiting) return;
    const isReading = screen.view.getScrollTop() > 0 || this.win.review.hasKeyboard.peek();
    const position = files.diff.peek() ? isReading && screen.position : positions.get(this.positionKey);
    this.waiting.value = undefined;
    files.show(waiting.diff, waiting.entries);
    // Effects wait for the end of a batch, and the position needs the new items now.
    this.draw();
    if (position) screen.restore(position);
    screen.view.render(true);
    cursor.followChange();
    cursor.noteScroll();
  }

  showUnlessBusy(): void {
    const entries = this.waiting.peek()?.entries;
    if (entries && !this.wouldDisturb(entries)) this.showWaiting();
  }

  /** Opens a box under the selected lines, or from a header under the file's first change. */
  async comment(): Promise<void> {
    const { cursor, files, screen } = this;
    const { entry } = cursor;
    const firstChange = linesIn(entry).find(isChanged);
    if (!entry || !firstChange) {
      this.comments.refusal.value = "There are no lines here to comment on.";
      return;
    }
    if (entry.folded) files.update(entry.id, { folded: false });
    if (!cursor.place?.line) cursor.goTo({ id: entry.id, line: firstChange }, "nearest");
    const { startLine, endLine, quote } = quoteOf(cursor.lines);
    const spansUnknownLines = quote.split("\n").length !== endLine - startLine + 1;
    if (spansUnknownLines) await files.open(entry, { whole: true });
    const place = cursor.place;
    if (place) cursor.goTo(place, "nearest");
    const lines = quoteOf(cursor.lines);
    const neighbours = neighboursOf(lines, textsOf(files.get(entry.id), lines.side));
    const isHere = ({ note, line }: PlacedNote) =>
      note.side === lines.side && note.quote === lines.quote && line?.[note.side] === lines.endLine;
    const moved = this.notes.peek().get(entry.id)?.find(isHere)?.note;
    this.comments.begin(moved ?? { root: this.root, path: entry.file.path, ...lines, ...neighbours });
    screen.view.render(true);
  }

  /** The number that a comment's last line has in this diff, if it is shown. */
  endLineOf(commentId: string): number | undefined {
    const placed = [...this.notes.value.values()].flat().find(({ note }) => note.key === commentId);
    return placed?.line?.[placed.note.side];
  }

  /** Shows more lines around the cursor's change. */
  widen(): void {
    const { place } = this.cursor;
    if (!place) return;
    this.screen.widen(place);
    if (!place.line) return;
    this.cursor.goTo(place, "nearest");
    this.widenedId = place.id;
  }

  /** Enter opens what is closed, and otherwise comments. */
  async activate(entry = this.cursor.entry): Promise<void> {
    if (!entry) return;
    if (entry.content?.isRemark && hasLines(entry.file) && !entry.folded) await this.files.open(entry);
    else if (entry.folded || !this.cursor.place?.line) this.toggleFolded(entry);
    else await this.comment();
  }

  toggleFolded({ id, folded }: Entry): void {
    this.files.update(id, { folded: !folded });
    this.cursor.goTo({ id }, this.screen.isOnScreen({ id }) ? "nearest" : "start");
  }

  /** By key, it also goes on to the next file that has not been viewed. */
  toggleViewed(entry: Entry, { advance = false } = {}): Promise<void> {
    const { files, cursor, screen } = this;
    const isPastHeader = !screen.isOnScreen({ id: entry.id });
    const saved = files.setViewed(entry, !entry.viewed);
    const next = files.entries.peek().find(({ index, viewed }) => index > entry.index && !viewed);
    if (advance && !entry.viewed && next) cursor.goTo({ id: next.id }, "start");
    else if (isPastHeader) cursor.goTo({ id: entry.id }, "start");
    else cursor.set({ id: entry.id });
    return saved;
  }

  async openInEditor(place: Place | undefined = this.cursor.place): Promise<void> {
    const entry = this.files.get(place?.id);
    if (!entry) return;
    if (entry.file.change === "deleted") throw new Error("This file was deleted, so there is nothing to open.");
    // A removed line opens at what has come in its place.
    const lines = linesIn(entry);
    const from = place?.line ? lines.indexOf(place.line) : lines.findIndex((line) => !(line.old && line.new));
    const line = lines.slice(Math.max(from, 0)).find((line) => line.new) ?? lines.findLast((line) => line.new);
    const { host, win } = this;
    // The editor may need a terminal to open beside, and a past turn's may have closed.
    const open = host.terminals.peek();
    const others = [win.selection.selectedId.peek(), ...open.keys()];
    const besideId = this.subject.turn ? others.find((id) => open.has(id)) : this.subject.terminalId;
    if (!besideId) throw new Error(`Open a terminal${host.where} first. The editor starts from there.`);
    // An editor that runs in a terminal takes the keyboard, as the user expects.
    win.gate.attended();
    await editFile(host, win, besideId, { path: `${this.root}/${entry.file.path}`, line: line?.new });
  }

  /** The text that is selected with the pointer, or else the selected lines. */
  get selectedText(): string {
    return getSelection()?.toString() || this.cursor.lines.map(plainText).join("\n");
  }

  selectFile(): void {
    const { entry } = this.cursor;
    const lines = linesIn(entry);
    if (entry) this.cursor.set({ id: entry.id, anchor: lines[0], line: lines.at(-1) });
  }

  find(): void {
    this.cursor.letGo();
    this.screen.view.openSearch({ mode: "find", scope: "all" });
    void this.files.load(() => this.files.entries.peek().map(({ id }) => id));
  }

  /** Brings back the open comment box, which loses the keyboard when it is scrolled far away. */
  revealBox(): void {
    for (const [id, notes] of this.notes.peek()) {
      const open = notes.find(({ note }) => note.key === this.comments.editedId.peek());
      if (open) this.screen.reveal({ id, line: open.line }, open.line ? "center" : "start");
    }
    this.screen.view.render(true);
  }

  /** The line whose text an event is aimed at. */
  placeAt(event: Event): Place | undefined {
    const path = event.composedPath().filter((target) => target instanceof HTMLElement);
    const row = path.find((element) => element.matches("[data-line]"));
    const id = this.screen.view.getRenderedItems().find(({ element }) => path.includes(element))?.id;
    if (!row || id === undefined) return undefined;
    const isOld = row.dataset.lineType === "change-deletion" || row.closest("[data-deletions]");
    const side: SelectionSide = isOld ? "deletions" : "additions";
    return { id, line: lineAt(linesIn(this.files.get(id)), Number(row.dataset.line), side) };
  }

  private get root(): string {
    return this.files.diff.value?.root ?? "";
  }

  private draw(): void {
    const { screen, root } = this;
    const entries = this.files.entries.value;
    const all = this.comments.notesIn(root);
    const commented = new Set(all.map(({ path }) => path));
    const notes = new Map<string, PlacedNote[]>();
    for (const entry of entries.filter(({ file }) => commented.has(file.path))) {
      const ofFile = all.filter(({ path }) => path === entry.file.path);
      notes.set(
        entry.id,
        placeNotes(entry, ofFile, (line) => screen.isHidden(entry.id, line)),
      );
    }
    this.notes.value = notes;
    screen.draw(entries, ({ id, content }) => [
      ...(content?.facts.length ? [TOP_OF_FILE] : []),
      ...(notes.get(id) ?? []).map(annotationOf),
    ]);
  }

  /** The matches also change with the files, which must not move a reader who has left the box. */
  private followFind(isOpen: boolean): void {
    // On closing, the library would scroll back to where the search began.
    if (!isOpen) this.cursor.keepInView("nearest");
    else if (document.activeElement?.matches("[data-search-panel]")) this.cursor.followMatch();
  }

  /** New lines above the cursor would push it off the screen. They come once the whole file is fetched and coloured. */
  private followWidening(): void {
    if (this.files.get(this.widenedId)?.content?.diff.isPartial !== false) return;
    this.widenedId = undefined;
    queueMicrotask(() => this.cursor.keepInView("center"));
  }

  private wouldDisturb(entries: Entry[]): boolean {
    const { files, screen, comments } = this;
    const selected = this.cursor.selected.peek();
    const edited = comments.list.peek().find(({ id }) => id === comments.editedId.peek());
    const busyIn = [selected?.anchor && selected.id, edited?.path, ...(getSelection()?.toString() ? screen.drawn : [])];
    if (busyIn.some((id) => id && files.changes(entries, id))) return true;
    // A new turn empties the diff of the last.
    const read = this.win.review.hasKeyboard.peek() && !this.awaitsAnswer && screen.position?.id;
    return Boolean(read) && !entries.some(({ id }) => id === read);
  }

  /** The user has asked for the change: they have sent comments, or marked the diff as reviewed. */
  private get awaitsAnswer(): boolean {
    return this.comments.sent.peek() !== undefined || this.subject.since === "reviewed";
  }

  private async loadVersions(diff: FileDiffMetadata) {
    try {
      const entry = this.files.entries.peek().find(({ content }) => content?.diff === diff);
      if (!entry) throw new Error("The file has changed meanwhile.");
      return await this.files.versions(entry);
    } catch (cause) {
      // The library would only log it.
      this.win.overlays.fail(cause);
      throw cause;
    }
  }
}
