import type { DaemonFrame } from "../../model/frames";
import { MaxHistory } from "../../model/types";

/** Room for the longest history and the output beside it, and less than xterm.js takes at once. */
const MAX_BYTES = 1.75 * MaxHistory;
/** Charged for each frame, so that empty ones cannot pile up. */
const FRAME_BYTES = 128;

/**
 * A host sends a long terminal's screen first, and its history afterwards, beside the live output.
 * xterm.js cannot add lines above the screen, so both are kept here until they can be played as one replay.
 */
export class LateReplay {
  /** Set once all of the history has come. */
  isComplete = false;
  private readonly history: DaemonFrame[] = [];
  private readonly live: DaemonFrame[] = [];
  private bytes = 0;

  get isTooLong(): boolean {
    return this.bytes > MAX_BYTES;
  }

  get frames(): DaemonFrame[] {
    return this.history.concat(this.live);
  }

  addHistory(frame: DaemonFrame): void {
    this.add(this.history, frame);
  }

  addLive(frame: DaemonFrame): void {
    this.add(this.live, frame);
  }

  private add(list: DaemonFrame[], frame: DaemonFrame): void {
    if (frame.kind !== "output" && frame.kind !== "size") return;
    list.push(frame);
    this.bytes += FRAME_BYTES + (frame.kind === "output" ? frame.bytes.length : 0);
  }
}
