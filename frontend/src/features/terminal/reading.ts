import type { Terminal } from "@xterm/xterm";
import type { Size } from "../../model/frames";
import { resizeKeepingLines, rowsToKeep } from "../../model/scrollback";
import type { DraftStorage } from "../../model/window/drafts";
import { cellAt, findPlace, isScrolledUp, type Place, placeIn, rowOf, topOf } from "./place";
import { jumpTo } from "./scroll";

/** A page that crashes gets no last word, so the place is stored this soon after the user has scrolled. */
const SAVE_DELAY_MS = 250;

/** Keeps a terminal's history, and the reader's place in it, through resizes, replays and reloads of the page. */
export class Reading {
  /** The row to show at the next paint. Until then xterm.js's scroll bar has the old sizes, and a hidden one can scroll by itself. */
  private due: number | "bottom" | undefined;
  private saved: Place | undefined;
  private saving: ReturnType<typeof setTimeout> | undefined;
  /** Set while the buffer is not the one that the saved place was read in. */
  private awaitsReplay = true;
  /** How far down the user has asked to scroll meanwhile, beyond the rows that were there. */
  private rowsOwed = 0;
  private scrollback: number;
  /** Set if the limit has changed since the replay began, whose history then brings the old one. */
  private hasNewLimit = false;
  private readonly key: string;

  constructor(
    terminalId: string,
    private readonly xterm: Terminal,
    private readonly storage: DraftStorage,
  ) {
    this.key = `place/${terminalId}`;
    this.saved = JSON.parse(storage.getItem(this.key) ?? "null") ?? undefined;
    this.scrollback = xterm.options.scrollback ?? 0;
    xterm.onRender(() => this.settle());
    xterm.onScroll(() => this.saveSoon());
  }

  /** Whoever types, pastes or asks for the bottom must not be taken back up when the history has come. */
  leavePlace(): void {
    this.rowsOwed = 0;
    if (this.awaitsReplay) this.keep(undefined);
  }

  /** Scrolls as far as the rows that came with the screen allow, and the rest of the way once the history is there. */
  scrollEarly(rows: number, hasScreen: boolean): void {
    const buffer = this.xterm.buffer.normal;
    const from = buffer.viewportY;
    this.rowsOwed += rows;
    if (hasScreen) this.jump(from + Math.trunc(this.rowsOwed));
    this.rowsOwed -= buffer.viewportY - from;
    if (!this.saved && !isScrolledUp(buffer)) this.rowsOwed = Math.min(this.rowsOwed, 0);
  }

  resize(size: Size): void {
    const { xterm } = this;
    const buffer = xterm.buffer.normal;
    const cell = isScrolledUp(buffer) && this.due !== "bottom" && cellAt(buffer, this.topRow, xterm.cols);
    let fromEnd = 0;
    resizeKeepingLines(xterm, size, this.scrollback, () => {
      if (cell) fromEnd = buffer.length - rowOf(buffer, cell, xterm.cols);
    });
    if (fromEnd > 0) this.show(buffer.length - fromEnd);
  }

  /** The scroll bar counts pixels, so it must be put right when the rows get another height. */
  changeFont(change: () => void): void {
    const row = isScrolledUp(this.xterm.buffer.normal) && this.due !== "bottom" ? this.topRow : "bottom";
    change();
    this.show(row);
  }

  /** xterm.js drops the lines past a lower limit without telling its scroll bar, which is stuck until something scrolls. */
  setScrollback(lines = this.scrollback): void {
    if (lines === this.scrollback) return;
    this.scrollback = lines;
    this.hasNewLimit = true;
    this.applyLimit();
  }

  hide(): void {
    if (!isScrolledUp(this.xterm.buffer.active)) this.due = "bottom";
  }

  beforeReplay(): void {
    this.save();
    this.awaitsReplay = true;
    this.hasNewLimit = false;
  }

  /** The user may have scrolled up in the rows that came with the screen. Unless they selected some, that goes on from an earlier place. */
  addHistory(add: () => void): void {
    const { xterm } = this;
    const rowsUp = xterm.buffer.normal.baseY - xterm.buffer.normal.viewportY;
    const hasSelection = xterm.hasSelection();
    const earlier = this.awaitsReplay && !hasSelection ? this.saved : undefined;
    add();
    if (this.hasNewLimit) this.applyLimit();
    if (rowsUp === 0) {
      this.show("bottom");
      return;
    }
    const row = earlier && findPlace(xterm.buffer.normal, earlier);
    if (hasSelection) this.rowsOwed = 0;
    this.goOnFrom(row === undefined ? xterm.buffer.normal.viewportY : row - rowsUp);
    this.awaitsReplay = false;
    this.saveSoon();
  }

  afterReplay(): void {
    if (!this.awaitsReplay) return;
    this.awaitsReplay = false;
    const buffer = this.xterm.buffer.active;
    if (buffer.type !== "normal") this.rowsOwed = 0;
    const row = this.saved && findPlace(buffer, this.saved);
    if (row === undefined) this.keep(undefined);
    if (row !== undefined || this.rowsOwed !== 0) this.goOnFrom(row ?? buffer.baseY);
  }

  /** The next view of a terminal that is still open begins at the same place. */
  dispose(isOpen: boolean): void {
    if (isOpen) this.save();
    else this.keep(undefined);
    this.awaitsReplay = true;
  }

  private get topRow(): number {
    return typeof this.due === "number" ? this.due : this.xterm.buffer.normal.viewportY;
  }

  private applyLimit(): void {
    this.xterm.options.scrollback = rowsToKeep(this.xterm, this.scrollback);
    jumpTo(this.xterm, this.xterm.buffer.active.viewportY);
  }

  private goOnFrom(row: number): void {
    const goal = row + Math.round(this.rowsOwed);
    this.rowsOwed = 0;
    this.show(goal < this.xterm.buffer.normal.baseY ? goal : "bottom");
  }

  private show(row: number | "bottom"): void {
    this.due = row;
    if (this.xterm.buffer.active.type === "normal") this.jump(row);
  }

  private settle(): void {
    const { due, xterm } = this;
    if (due === undefined || !xterm.element?.isConnected || xterm.buffer.active.type !== "normal") return;
    this.due = undefined;
    if (due !== "bottom" || isScrolledUp(xterm.buffer.normal)) this.jump(due);
  }

  private jump(row: number | "bottom"): void {
    jumpTo(this.xterm, row === "bottom" ? this.xterm.buffer.normal.baseY : Math.max(row, 0));
  }

  private saveSoon(): void {
    if (this.saving || this.awaitsReplay || !(this.saved || isScrolledUp(this.xterm.buffer.active))) return;
    this.saving = setTimeout(() => {
      const buffer = this.xterm.buffer.active;
      this.saving = undefined;
      // New output scrolls too, and leaves the reader where they were.
      if (!isScrolledUp(buffer) || topOf(buffer).text !== this.saved?.text) this.save();
    }, SAVE_DELAY_MS);
  }

  private save(): void {
    clearTimeout(this.saving);
    this.saving = undefined;
    if (!this.awaitsReplay) this.keep(this.due === "bottom" ? undefined : placeIn(this.xterm.buffer.active));
  }

  private keep(place: Place | undefined): void {
    this.saved = place;
    if (place) this.storage.setItem(this.key, JSON.stringify(place));
    else this.storage.removeItem(this.key);
  }
}
