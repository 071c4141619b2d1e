import { signal } from "@preact/signals";

/** This machine's history comes well within this. A host's may not, and the user is then told. */
const PATIENCE_MS = 1500;

/** Whether a view has all of its history, and the commands that wait for that. The screen comes first. */
export class HistoryWait {
  readonly isWhole = signal(false);
  private waiting: Promise<void> | undefined;

  /** Runs a command once the history is there, or has been waited for long enough. */
  after<Result>(command: () => Result): Result | Promise<Result> {
    if (!this.isWhole.peek()) this.waiting ??= this.wait();
    return this.inTurn(command);
  }

  /** Runs a command behind those that wait, as Copy must follow Select all. */
  inTurn<Result>(command: () => Result): Result | Promise<Result> {
    return this.waiting ? this.waiting.then(command) : command();
  }

  private wait(): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        stop();
        this.waiting = undefined;
        resolve();
      };
      const timer = setTimeout(end, PATIENCE_MS);
      const stop = this.isWhole.subscribe((isWhole) => isWhole && end());
    });
  }
}
