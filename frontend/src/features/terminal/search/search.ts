import { signal } from "@preact/signals";
import type { IDisposable, Terminal } from "@xterm/xterm";
import type { ViewHandle } from "../handle";
import { columnsOf } from "../lines";
import { jumpTo } from "../scroll";
import { Highlights, type Stretch } from "./highlights";
import { type Failure, Matcher } from "./matcher";
import { compile, Matches, type Query } from "./matches";
import { Places, type Result } from "./result";
import { Transcript } from "./transcript";

/** New output is searched after this pause, or after a longer one if the last search was slow. */
const PAUSE_MS = 150;
const PAUSES_PER_SEARCH = 4;
/** The bar lies over these rows of the pane. */
const ROWS_UNDER_BAR = 3;

export type Outcome =
  | { kind: "none" | "searching" | "bad" | Failure }
  /** `number` counts from 1 at the top. */
  | { kind: "found"; number: number; count: number };

/** A step past either end goes round, which takes all of the matches. */
function needsHistory(index: number, count: number, isWhole: boolean): boolean {
  return !isWhole && (index < 0 || index >= count);
}

/** Find in one terminal, for as long as its bar shows. */
export class Search {
  readonly outcome = signal<Outcome>({ kind: "none" });
  /** Where the current match is in the pane, with rows counted from the pane's top. */
  readonly inSight = signal<Stretch[]>([]);
  private readonly xterm: Terminal;
  private readonly transcript: Transcript;
  private readonly highlights: Highlights;
  private readonly matcher = new Matcher();
  private readonly listeners: IDisposable[];
  private pattern: RegExp | undefined;
  private result: Result | undefined;
  private current = -1;
  /** Where the current match was, counted from the end, when the rows got other numbers. */
  private fromEnd: number | undefined;
  /** Set from a new query until its match has been scrolled to. `steps` holds the keys that were pressed meanwhile. */
  private owesReveal = false;
  private steps = 0;
  /** Set while the current match is one that the user has not been taken to, as when the bar opens with its last text. */
  private isUnvisited = false;
  /** Set while the current match only stands in for one that may be in the history, which has yet to come. */
  private isStandIn = false;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isBusy = false;
  private isStale = false;
  private pause = PAUSE_MS;

  constructor(private readonly view: ViewHandle) {
    const { xterm, history } = view;
    this.xterm = xterm;
    this.transcript = new Transcript(xterm);
    this.highlights = new Highlights(xterm);
    this.listeners = [
      xterm.onWriteParsed(() => this.refreshSoon()),
      xterm.onRender(() => this.paint()),
      xterm.onResize(() => this.startOver()),
      xterm.buffer.onBufferChange(() => this.startOver()), // a replay begins with one too
      { dispose: history.isWhole.subscribe(() => this.refreshNow()) },
    ];
  }

  /** With `reveal`, it goes to the latest match. Without, the reader stays where they are. */
  find(query: Query, reveal: boolean): void {
    this.stop();
    this.pattern = undefined;
    this.result = undefined;
    this.fromEnd = undefined;
    this.owesReveal = reveal;
    this.steps = 0;
    this.isUnvisited = !reveal && !this.xterm.hasSelection();
    if (reveal) this.xterm.clearSelection();
    this.paint();
    try {
      if (query.text) this.pattern = compile(query);
      this.outcome.value = { kind: query.text ? "searching" : "none" };
    } catch {
      this.outcome.value = { kind: "bad" };
    }
    this.refresh();
  }

  /** Goes to an earlier match with -1, and to a later one with 1. */
  step(way: number): void {
    const by = this.isUnvisited ? 0 : way;
    this.isUnvisited = false;
    const count = this.result?.matches.count;
    const to = this.current + this.steps + by;
    if (count === undefined || needsHistory(to, count, this.view.history.isWhole.peek())) {
      this.steps += by;
      this.owesReveal = true;
    } else if (count > 0) {
      this.owesReveal = false;
      this.isStandIn = false;
      this.fromEnd = undefined;
      this.steps = 0;
      this.choose(to);
      this.reveal();
    }
  }

  dispose(): void {
    this.stop();
    for (const listener of this.listeners) listener.dispose();
    this.matcher.dispose();
    this.highlights.dispose();
    this.transcript.reset();
  }

  private stop(): void {
    clearTimeout(this.timer);
    this.matcher.cancel();
    this.isBusy = false;
  }

  private startOver(): void {
    this.stop();
    const count = this.result?.matches.count;
    if (count && !this.isStandIn) this.fromEnd = count - this.current;
    this.result = undefined;
    this.transcript.reset();
    this.pause = PAUSE_MS;
    this.paint();
    this.refreshSoon();
  }

  /** The user may be waiting for the history, so that gets no pause. */
  private refreshNow(): void {
    this.stop();
    this.refresh();
  }

  private refreshSoon(): void {
    this.isStale = true;
    if (this.isBusy || !this.pattern) return;
    this.isBusy = true;
    this.timer = setTimeout(() => this.refresh(), this.pause);
  }

  private refresh(): void {
    const { pattern, transcript } = this;
    // The end of a replay asks again.
    this.isBusy = !this.view.replaying && pattern !== undefined;
    if (!pattern || !this.isBusy) return;
    if (transcript.dropped === undefined) {
      this.result = undefined;
      transcript.reset();
    }
    if (!transcript.advance()) {
      this.timer = setTimeout(() => this.refresh());
      return;
    }
    this.isStale = false;
    const { rows, wrapped, dropped = 0 } = transcript;
    const [began, isWhole] = [performance.now(), this.view.history.isWhole.peek()];
    this.matcher.run({ pattern, rows, wrapped }, (matches) => {
      this.isBusy = false;
      this.pause = Math.max(PAUSE_MS, PAUSES_PER_SEARCH * (performance.now() - began));
      if (matches instanceof Matches) this.take({ matches, rows, dropped }, isWhole);
      else this.fail(matches);
      if (this.isStale) this.refreshSoon();
    });
  }

  private fail(kind: Failure): void {
    this.pattern = undefined;
    this.result = undefined;
    this.outcome.value = { kind };
    this.paint();
  }

  private take(result: Result, isWhole: boolean): void {
    const { count } = result.matches;
    const index = this.indexToKeep(result);
    const isChosen = this.owesReveal || (Boolean(this.result?.matches.count) && !this.isStandIn);
    this.isStandIn = !isWhole && !isChosen;
    this.result = result;
    if (count === 0) {
      this.outcome.value = isWhole ? { kind: "found", number: 0, count } : { kind: "searching" };
      this.owesReveal &&= !isWhole;
      this.isUnvisited = !this.owesReveal;
      if (isWhole) this.steps = 0;
      this.paint();
      return;
    }
    const from = Math.min(Math.max(index, 0), count - 1);
    const mustWait = needsHistory(from + this.steps, count, isWhole);
    this.choose(mustWait ? from : from + this.steps);
    if (this.owesReveal) this.reveal();
    if (!this.isStandIn) this.fromEnd = undefined;
    if (mustWait) return;
    this.owesReveal = false;
    this.steps = 0;
  }

  /** Which of a new result's matches is the current one. */
  private indexToKeep({ matches, dropped }: Result): number {
    const { xterm, result } = this;
    const before = result?.matches.at(this.current);
    if (result && before) return matches.countBefore(before.row + result.dropped - dropped, before.offset);
    if (this.fromEnd !== undefined) return matches.count - this.fromEnd;
    if (this.owesReveal) return matches.count - 1;
    // The bar is back after a tab switch, and its match is still selected.
    const selected = xterm.getSelectionPosition()?.start;
    if (!selected) return matches.countBefore(xterm.buffer.active.viewportY + xterm.rows) - 1;
    const offset = columnsOf(xterm.buffer.active, selected.y).findIndex(({ start }) => start >= selected.x);
    return matches.countBefore(selected.y, offset);
  }

  private choose(index: number): void {
    const count = this.result?.matches.count ?? 0;
    this.current = ((index % count) + count) % count;
    this.outcome.value = { kind: "found", number: this.current + 1, count };
    this.paint();
  }

  /** Selects the current match, so that it can be copied, and scrolls if it is not in plain sight. */
  private reveal(): void {
    const { xterm } = this;
    const stretches = this.places?.of(this.current) ?? [];
    const [first, last] = [stretches[0], stretches.at(-1)];
    if (!first || !last) return;
    xterm.select(first.start, first.y, (last.y - first.y) * xterm.cols + last.end - first.start);
    const { viewportY, baseY } = xterm.buffer.active;
    if (first.y < viewportY + ROWS_UNDER_BAR || last.y >= viewportY + xterm.rows) {
      jumpTo(xterm, Math.min(Math.max(first.y - (xterm.rows >> 1), 0), baseY));
    }
    this.paint();
  }

  private get places(): Places | undefined {
    const { result, xterm } = this;
    const { dropped } = this.transcript;
    return result && dropped !== undefined
      ? new Places(xterm.buffer.active, result, dropped - result.dropped)
      : undefined;
  }

  private paint(): void {
    const { xterm, places } = this;
    const top = xterm.buffer.active.viewportY;
    const bottom = top + xterm.rows;
    const inPane = (stretches: Stretch[] = []) => stretches.map((stretch) => ({ ...stretch, y: stretch.y - top }));
    const current = inPane(places?.of(this.current, top, bottom));
    this.highlights.show(inPane(places?.ofAll(top, bottom)), current);
    if (JSON.stringify(current) !== JSON.stringify(this.inSight.peek())) this.inSight.value = current;
  }
}
