import { inputFrame, type ViewFrame } from "../../model/frames";
import type { Terminal } from "../../model/types";
import { isFocusReport, isMouseReport } from "../../model/window/input/typed";

/** Keys that have waited longer for the daemon were an answer to a screen that may be gone. */
const STALE_MS = 10_000;
/** They go stale sooner if another program or a request has come meanwhile, which the user has not seen. */
const STALE_AFTER_CHANGE_MS = 2000;

export const LOST = "The window lost its connection to this terminal.";

/** Keys that are for the user to deal with, and a sentence that says why. */
export type GiveBack = (keys: string, reason: string) => void;

interface Input {
  keys: string;
  frame: ViewFrame;
  at: number;
  /** The terminal as the user saw it. */
  typedTo: Terminal | undefined;
}

/** Reports of the mouse and of focus, and keys with no plain form, are nothing that the user would miss. */
export function isTyped(keys: string): boolean {
  return keys !== "" && !isFocusReport(keys) && !isMouseReport(keys);
}

/** Says why keys that have waited through a gap must not reach the terminal as it is now. */
function objection({ typedTo, at }: Input, now: Terminal | undefined): string | undefined {
  if (!typedTo || !now) return LOST;
  if (now.pid !== typedTo.pid) return "The daemon was stopped, and this is a new shell.";
  // A plain command that ends leaves the keys to the shell, as it would with no gap.
  if (now.died && !typedTo.died) return `${now.died} has ended.`;
  if (typedTo.relay && !now.relay) return `${typedTo.relay} has ended.`;
  if (typedTo.agent && typedTo.agent !== now.agent) return `${typedTo.agentName} has ended.`;
  const hasAsked = now.state === "blocked" && typedTo.state !== "blocked";
  const hasMovedOn = hasAsked || now.program !== typedTo.program;
  const isStale = Date.now() - at > (hasMovedOn ? STALE_AFTER_CHANGE_MS : STALE_MS);
  return isStale ? "The window lost the daemon for a while." : undefined;
}

/** A view's input on its way to the program, over one socket after another: in order, and at most once. */
export class Outbox {
  /** Input that no socket has carried yet. */
  private waiting: Input[] = [];
  /** The latest input on the socket that was used last, and how much went before that. */
  private sent: Input[] = [];
  private forgotten = 0;
  /** Set from a drop of the link to a host until the next socket. */
  private isDropped = false;

  constructor(
    private readonly terminal: () => Terminal | undefined,
    private readonly giveBack: GiveBack,
  ) {}

  get isEmpty(): boolean {
    return this.waiting.length === 0 && this.sent.length === 0;
  }

  add(keys: string, bytes: Uint8Array): void {
    this.waiting.push({ keys, frame: inputFrame(bytes), at: Date.now(), typedTo: this.terminal() });
  }

  flush(send: (frame: ViewFrame) => void): void {
    while (this.sent[0] && Date.now() - this.sent[0].at > STALE_MS) {
      this.sent.shift();
      this.forgotten++;
    }
    for (const input of this.waiting.splice(0)) {
      this.sent.push(input);
      send(input.frame);
    }
  }

  /**
   * Settles what goes to a new socket, given how many frames the daemon took from the last one.
   * After a crash that is not known, and nothing that was sent is sent again.
   */
  resume(taken: number | undefined): void {
    const isIncomplete = taken !== undefined && taken < this.forgotten;
    if (taken !== undefined) this.waiting.unshift(...this.sent.slice(Math.max(0, taken - this.forgotten)));
    this.sent = [];
    this.forgotten = 0;
    const [first] = this.waiting;
    const reason = isIncomplete ? LOST : first && objection(first, this.terminal());
    if (reason) this.abandon(reason);
  }

  /** Forgets what waits, and reports whether the user had typed any of it. What was sent will not be sent again. */
  drop(): boolean {
    this.isDropped = true;
    return this.waiting.splice(0).some(({ keys }) => isTyped(keys));
  }

  /** Comes before resume. It reports whether keys that were sent before a drop are known not to have arrived. */
  settleDrop(taken: number | undefined): boolean {
    if (!this.isDropped) return false;
    const untaken = taken === undefined ? [] : this.sent.slice(Math.max(0, taken - this.forgotten));
    this.isDropped = false;
    this.sent = [];
    this.forgotten = 0;
    return untaken.some(({ keys }) => isTyped(keys));
  }

  /** Gives back what waits. */
  abandon(reason: string): void {
    const input = this.waiting.splice(0).map(({ keys }) => keys);
    const typed = input.filter(isTyped);
    if (typed.length > 0) this.giveBack(typed.join(""), reason);
  }
}
