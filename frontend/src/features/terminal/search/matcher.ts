import { type Job, Matches } from "./matches";

/** A sound expression searches the longest history in a fraction of this. */
const PATIENCE_MS = 4000;

/** Why a search gave no matches to show. */
export type Failure = "slow" | "broken";

/** Searches in a worker, since an expression can take for ever, and only a worker can be stopped in the middle of one. */
export class Matcher {
  private worker: Worker | undefined;
  private deadline: ReturnType<typeof setTimeout> | undefined;
  private isBusy = false;

  /** Drops the search that is under way, whose `done` is never called. */
  run(job: Job, done: (result: Matches | Failure) => void): void {
    this.cancel();
    this.worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.isBusy = true;
    const fail = (why: Failure) => {
      this.dispose();
      done(why);
    };
    this.worker.onerror = () => fail("broken");
    this.worker.onmessage = ({ data }: MessageEvent<Int32Array | undefined>) => {
      if (!data) {
        this.deadline = setTimeout(fail, PATIENCE_MS, "slow");
        return;
      }
      clearTimeout(this.deadline);
      this.isBusy = false;
      done(new Matches(data));
    };
    this.worker.postMessage(job);
  }

  cancel(): void {
    if (this.isBusy) this.dispose();
  }

  dispose(): void {
    clearTimeout(this.deadline);
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    this.worker = undefined;
    this.isBusy = false;
  }
}
