import { signal } from "@preact/signals";
import type { Contents } from "../host/hosts";
import { isUnseen } from "../mark";
import type { Event } from "../types";

/**
 * Terminals that the keyboard alone does not mark as seen: the user marked them unread, or landed in them
 * unasked. Going to one on purpose ends that, and so does a key or a click in it.
 */
export class KeptMarks {
  private readonly ids = signal<ReadonlySet<string>>(new Set());

  has(id: string): boolean {
    return this.ids.value.has(id);
  }

  keep(id: string): void {
    this.ids.value = new Set(this.ids.value).add(id);
  }

  release(id: string): void {
    const ids = new Set(this.ids.value);
    if (ids.delete(id)) this.ids.value = ids;
  }

  /** Nothing is left to keep once a terminal has lost its mark, or has closed. */
  follow({ type, terminal, terminalId }: Event, before: Contents): void {
    const previous = terminal && before.terminals.get(terminal.id);
    if (previous && isUnseen(previous) && !isUnseen(terminal)) this.release(terminal.id);
    if (type === "closed" && terminalId) this.release(terminalId);
  }
}
