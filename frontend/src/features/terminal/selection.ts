import type { IBufferRange, Terminal } from "@xterm/xterm";
import type { DraftStorage } from "../../model/window/drafts";

/** A longer selection would crowd the drafts out of their storage, and is cheap to make again, as by Select all. */
const MOST_STORED_CHARS = 4096;

interface Selected extends IBufferRange {
  text: string;
  fromBottom: number;
}

/** Keeps a terminal's selection, which is also Find's current match, through a replay and from one view to the next. */
export class KeptSelection {
  private kept: Selected | undefined;
  private readonly key: string;

  constructor(
    terminalId: string,
    private readonly xterm: Terminal,
    private readonly storage: DraftStorage,
  ) {
    this.key = `selection/${terminalId}`;
    this.kept = JSON.parse(storage.getItem(this.key) ?? "null") ?? undefined;
    storage.removeItem(this.key);
  }

  /** With nothing selected now, an earlier selection stays kept. */
  keep(): void {
    const { xterm } = this;
    const range = xterm.getSelectionPosition();
    if (!range) return;
    this.kept = { ...range, text: xterm.getSelection(), fromBottom: xterm.buffer.active.length - range.start.y };
  }

  forget(): void {
    this.kept = undefined;
  }

  /** Selects the same text again, if it is as far from the top or from the bottom as it was. */
  restore(): void {
    const { xterm, kept } = this;
    if (!kept) return;
    this.forget();
    const { start, end } = kept;
    for (const row of [start.y, xterm.buffer.active.length - kept.fromBottom]) {
      xterm.select(start.x, Math.max(row, 0), (end.y - start.y) * xterm.cols + end.x - start.x);
      if (xterm.getSelection() === kept.text) return;
    }
    xterm.clearSelection();
  }

  leaveForNextView(): void {
    this.keep();
    if (this.kept && this.kept.text.length <= MOST_STORED_CHARS)
      this.storage.setItem(this.key, JSON.stringify(this.kept));
  }
}
