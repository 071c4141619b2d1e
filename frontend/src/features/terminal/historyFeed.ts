import type { Terminal } from "@xterm/xterm";
import type { DaemonFrame } from "../../model/frames";
import { LateReplay } from "./lateReplay";
import type { Marks } from "./marks";

/** How soon history that could not be taken over is offered again. */
const OFFER_AGAIN_MS = 30;

export interface HistoryTaker {
  /** A terminal that nobody sees has the same screen now, with the history above. It reports whether it could take that over. */
  takeHistory(xterm: Terminal, marks: Marks): boolean;
  /** In lines. */
  scrollback(): number;
}

/** Follows a view's late replays, one after another, and offers each at a moment when both terminals have parsed the same. */
export class HistoryFeed {
  /** The history that has not been taken over yet. */
  pending: LateReplay | undefined;
  private plays = false;
  /** Set while the late replay must stay where it is, until xterm.js has parsed as much. */
  private isOffering = false;

  constructor(
    private readonly xterm: Terminal,
    private readonly taker: HistoryTaker,
  ) {}

  /** Takes what a history frame wraps. */
  receive(frame: DaemonFrame | undefined): void {
    if (frame && frame.kind !== "reset") {
      this.pending?.addHistory(frame);
      return;
    }
    this.forget();
    if (frame) this.pending = new LateReplay(this.taker.scrollback(), (xterm, marks) => this.offer(xterm, marks));
  }

  /** History is parsed only when it delays nothing that the user looks at. Each new one waits to be asked for. */
  play(plays: boolean): void {
    this.plays = plays;
    if (plays && !this.isOffering) this.pending?.play();
    else this.pending?.pause();
  }

  /** A complete history outlasts its socket, since the next may go on where that ended. */
  cut(): void {
    if (!this.pending?.isComplete) this.forget();
  }

  forget(): void {
    this.play(false);
    this.pending = undefined;
    this.isOffering = false;
  }

  private offer(donor: Terminal, marks: Marks): void {
    const offered = this.pending;
    this.isOffering = true;
    this.xterm.write("", () => {
      if (this.pending !== offered) return;
      this.isOffering = false;
      if (this.taker.takeHistory(donor, marks)) this.forget();
      else setTimeout(() => this.play(this.plays), OFFER_AGAIN_MS);
    });
  }
}
