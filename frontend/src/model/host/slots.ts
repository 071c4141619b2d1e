/**
 * A browser opens six connections to the daemon and no more. Requests that hang on a stalled link must leave some of
 * them to this machine, and one host must leave one to the others.
 */
export const FOR_ALL_HOSTS = 4;
export const FOR_ONE_HOST = 3;

/** Lets so many requests run at once, and the others wait in order. */
export class Slots {
  private readonly waiting: (() => void)[] = [];

  constructor(private free: number) {}

  async run<Result>(request: () => Promise<Result>): Promise<Result> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      return await request();
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.free++;
    }
  }
}
