import type { Views } from "../../views";
import { type Step, TypeAhead } from "./ahead";
import { Holds } from "./holds";
import { isCommanding, isFocusReport, isMouseReport, isText } from "./typed";

/** Keys this close together are one run of typing, in which the user does not look up. */
export const RUN_MS = 800;

export const MOVED = "The keyboard moved here while you were typing.";

/** What the user last did in a terminal. */
export interface Typing {
  /** Whether text was typed since the last Enter or control key. */
  midLine: boolean;
  /** When that last Enter or control key came. */
  commandedAt: number;
  /** When the last key of any kind came. */
  lastAt: number;
  /** Whether that key stood alone, as the q that ends a pager does. */
  wasSingle: boolean;
}

/** Looks at keys that nothing else has stopped, and may begin a hold. */
export type Check = (terminalId: string, keys: string) => void;

/** All that a terminal would send to its program passes here, so that keys meant for one never reach another. */
export class Gate {
  readonly ahead = new TypeAhead();
  readonly holds = new Holds();
  readonly typing = new Map<string, Typing>();
  readonly checks: Check[] = [];
  /** When the user last used the page itself, and when they last typed in any terminal. */
  attendedAt = 0;
  typedAt = 0;
  /** The latest run of typing. It has no terminal when it goes to one of the page's own text fields. */
  private run: { terminalId?: string; at: number; isSingle?: boolean } | undefined;
  /** When the latest key went down, which on a busy machine is well before the page hears of it. */
  private pressedAt = 0;
  /** The latest keys that went nowhere, if they leave a line unfinished. */
  private gap: { terminalId: string; at: number; reason: string } | undefined;
  private readonly awaitingUser: (() => void)[] = [];

  constructor(
    private readonly views: Views,
    /** Tells the user that keys went nowhere. */
    readonly reportDropped: () => void,
  ) {}

  /** Reports whether keys may go to the terminal's program now. */
  admit(terminalId: string, keys: string): boolean {
    if (isFocusReport(keys)) return true;
    if (isMouseReport(keys)) return !this.holds.of(terminalId);
    if (this.ahead.keep(keys)) return false;
    if (!keys) return !this.holds.of(terminalId); // a release, or another key with no plain form
    this.holdAfterGap(terminalId);
    for (const check of this.checks) check(terminalId, keys);
    this.note(terminalId, keys);
    return !this.holds.keep(terminalId, keys);
  }

  /** Keys went nowhere. If the user types straight on, the program would get a line with a piece missing. */
  noteGap(terminalId: string, keys: string, reason: string): void {
    const isMidLine = !isCommanding(keys) || this.typing.get(terminalId)?.midLine;
    this.gap = isMidLine ? { terminalId, at: Date.now(), reason } : undefined;
  }

  /** Runs a command that a key gave, after whatever was typed ahead of it. */
  command(run: () => void): void {
    this.attended();
    if (!this.ahead.keep(run)) run();
  }

  /** The user has clicked or given a command, and so knows where the keyboard goes next. */
  attended(): void {
    this.attendedAt = Date.now();
    this.run = undefined;
    for (const resolve of this.awaitingUser.splice(0)) resolve();
  }

  /** Resolves at the user's next click or command. */
  nextAttended(): Promise<void> {
    return new Promise((resolve) => this.awaitingUser.push(resolve));
  }

  /** A key has gone to one of the page's own controls. Text in a field is a run of typing too. */
  usedByPage(asText: boolean): void {
    this.attendedAt = Date.now();
    this.run = asText ? { at: this.pressedAt } : undefined;
  }

  /**
   * Judges a key that is aimed at a terminal, or with none given, at one of the page's controls. The keyboard can
   * move in the middle of a run of typing: a tab closes by itself, a script shows another, the daemon stops.
   */
  mayGoTo(terminalId: string | undefined, pressedAt: number): boolean {
    this.pressedAt = pressedAt;
    const { run } = this;
    if (!run || run.terminalId === terminalId || pressedAt - run.at > RUN_MS) return true;
    if (!terminalId) run.at = pressedAt;
    else if (!run.isSingle) this.holds.begin(terminalId, MOVED);
    return terminalId !== undefined;
  }

  /** Waits for work that ends with the keyboard in a terminal, and gives that one what was typed meanwhile. With no id, that is dropped. */
  async carryTo(work: () => Promise<string>, keyboardAt: () => string): Promise<void> {
    const stop = this.ahead.begin();
    this.replay(await work().finally(stop), stop(), keyboardAt);
  }

  /** A command among the steps may begin a wait of its own, which then keeps the rest, or move the keyboard, which they follow. */
  replay(terminalId: string, steps: Step[], keyboardAt = () => terminalId): void {
    let target = terminalId;
    for (const step of steps) {
      if (typeof step === "string") {
        if (!this.ahead.keep(step)) this.type(target, step);
        continue;
      }
      const before = keyboardAt();
      this.command(step);
      if (keyboardAt() !== before) target = keyboardAt();
    }
  }

  /** Waits for work that a question or a closing follows. Keys typed meanwhile were an answer to something unseen. */
  async withhold<Result>(work: () => Promise<Result>): Promise<Result> {
    const stop = this.ahead.begin();
    try {
      return await work();
    } finally {
      const steps = stop();
      if (steps.some((step) => typeof step === "string")) this.reportDropped();
      // Later, so that the question or the closing comes first.
      const commands = steps.filter((step) => typeof step !== "string");
      setTimeout(() => this.replay("", commands));
    }
  }

  /** Ends a hold, and sends what it kept. */
  passOn(terminalId: string): void {
    const keys = this.holds.of(terminalId)?.keys;
    this.holds.release(terminalId);
    if (keys) this.type(terminalId, keys);
  }

  /** The keys come back through admit. The terminal may have closed since they were typed, or lost its view. */
  private type(terminalId: string, keys: string): void {
    const view = this.views.get(terminalId);
    if (view) view.type(keys);
    else this.reportDropped();
  }

  private holdAfterGap(terminalId: string): void {
    const { gap } = this;
    if (gap?.terminalId !== terminalId) return;
    this.gap = undefined;
    if (Date.now() - gap.at <= RUN_MS) this.holds.begin(terminalId, gap.reason);
  }

  private note(terminalId: string, keys: string): void {
    const { run, pressedAt } = this;
    const isSingle = run?.terminalId !== terminalId || pressedAt - run.at > RUN_MS;
    this.typedAt = Date.now();
    const before = this.typing.get(terminalId) ?? { midLine: false, commandedAt: 0 };
    const typing = { ...before, lastAt: this.typedAt, wasSingle: isSingle };
    this.typing.set(terminalId, typing);
    if (isCommanding(keys)) {
      typing.midLine = false;
      typing.commandedAt = this.typedAt;
      this.run = undefined;
    } else {
      typing.midLine ||= isText(keys);
      this.run = { terminalId, at: pressedAt, isSingle };
    }
  }
}
