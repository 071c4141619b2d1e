import { signal } from "@preact/signals";

/** A terminal that takes no keys until the user has seen why. */
export interface Hold {
  /** A sentence for the user. */
  reason: string;
  /** What was typed since, and not sent. */
  keys: string;
  /** The program that was replaced. If it comes back before a key is typed, nothing is left to acknowledge. */
  program?: string;
  /** The hold should end by itself, and pass its keys on. */
  isWaiting?: boolean;
}

export class Holds {
  private readonly all = signal<ReadonlyMap<string, Hold>>(new Map());

  of(terminalId: string): Hold | undefined {
    return this.all.value.get(terminalId);
  }

  /** A terminal that is held already gets the new reason, and keeps its keys. */
  begin(terminalId: string, reason: string, program?: string): void {
    this.set(terminalId, { reason, program, keys: this.all.peek().get(terminalId)?.keys ?? "" });
  }

  /** Begins a hold that should end by itself. */
  wait(terminalId: string, reason: string): void {
    this.set(terminalId, { reason, keys: "", isWaiting: true });
  }

  /** Reports whether the keys were kept, which they are if the terminal is held. */
  keep(terminalId: string, keys: string): boolean {
    const hold = this.all.peek().get(terminalId);
    if (hold && keys) this.set(terminalId, { ...hold, keys: hold.keys + keys });
    return hold !== undefined;
  }

  /** Holds keys that were admitted and could not be sent, ahead of any later ones. A lasting hold keeps its own reason. */
  putBack(terminalId: string, keys: string, reason: string): void {
    const hold = this.all.peek().get(terminalId);
    const cause = hold && !hold.isWaiting ? hold : { reason };
    this.set(terminalId, { ...cause, keys: keys + (hold?.keys ?? "") });
  }

  release(terminalId: string): void {
    const all = new Map(this.all.peek());
    if (all.delete(terminalId)) this.all.value = all;
  }

  private set(terminalId: string, hold: Hold): void {
    this.all.value = new Map(this.all.peek()).set(terminalId, hold);
  }
}
