import { Terminal } from "@xterm/xterm";
import { prepareEmulator } from "../../model/emulator";
import type { DaemonFrame, Size } from "../../model/frames";
import { resizeKeepingLines } from "../../model/scrollback";
import { MaxHistory } from "../../model/types";
import { Marks } from "./marks";

/** Room for the longest history and the output beside it. */
const MAX_BYTES = 1.75 * MaxHistory;
/** Charged for each frame, so that empty ones cannot pile up. */
const FRAME_BYTES = 128;
/** xterm.js lets a key or a paint in only between two writes, and parses this much in about a millisecond. */
const WRITE_BYTES = 16 << 10;

type Step = Uint8Array | Size;

/**
 * The daemon sends a long terminal's screen first, and its history afterwards, beside the live output.
 * Both are played here, in a terminal that nobody sees, until that has caught up with the one on screen.
 */
export class LateReplay {
  /** Set once all of the history has come. */
  isComplete = false;
  private unseen: { xterm: Terminal; marks: Marks } | undefined;
  private readonly history: Step[] = [];
  private readonly live: Step[] = [];
  private isPlaying = false;
  private isParsing = false;
  private waitingBytes = 0;

  constructor(
    private readonly scrollback: number,
    /** Called with the replay paused, each time that it has played all that it was given. */
    private readonly caughtUp: (xterm: Terminal, marks: Marks) => void,
  ) {}

  get isTooLong(): boolean {
    return this.waitingBytes > MAX_BYTES;
  }

  get cells(): number {
    const xterm = this.unseen?.xterm;
    return xterm ? xterm.buffer.normal.length * xterm.cols : 0;
  }

  get bytes(): number {
    return this.waitingBytes;
  }

  addHistory(frame: DaemonFrame): void {
    if (frame.kind === "live") this.isComplete = true;
    this.add(this.history, frame);
  }

  addLive(frame: DaemonFrame): void {
    this.add(this.live, frame);
  }

  play(): void {
    this.isPlaying = true;
    this.next();
  }

  pause(): void {
    this.isPlaying = false;
  }

  private add(steps: Step[], frame: DaemonFrame): void {
    const given = steps.length;
    if (frame.kind === "size") steps.push(frame.size);
    for (let at = 0; frame.kind === "output" && at < frame.bytes.length; at += WRITE_BYTES) {
      steps.push(frame.bytes.subarray(at, at + WRITE_BYTES));
    }
    for (const step of steps.slice(given)) this.waitingBytes += weigh(step);
    this.next();
  }

  private next(): void {
    if (!this.isPlaying || this.isParsing) return;
    this.unseen ??= unseenTerminal(this.scrollback);
    const { xterm, marks } = this.unseen;
    const step = this.history.shift() ?? (this.isComplete ? this.live.shift() : undefined);
    if (!step) {
      if (!this.isComplete) return;
      this.pause();
      this.caughtUp(xterm, marks);
      return;
    }
    this.waitingBytes -= weigh(step);
    this.isParsing = true;
    xterm.write(step instanceof Uint8Array ? step : "", () => {
      if (!(step instanceof Uint8Array)) resizeKeepingLines(xterm, step, this.scrollback);
      this.isParsing = false;
      this.next();
    });
  }
}

function weigh(step: Step): number {
  return FRAME_BYTES + (step instanceof Uint8Array ? step.length : 0);
}

function unseenTerminal(scrollback: number) {
  const xterm = new Terminal({ allowProposedApi: true, scrollback });
  prepareEmulator(xterm);
  return { xterm, marks: new Marks(xterm) };
}
