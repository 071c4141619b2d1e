import { signal } from "@preact/signals";

/** What can be asked to take the keyboard. "page" is the open page's first control. */
export type FocusTarget =
  | { kind: "terminal"; id: string }
  | { kind: "page" }
  | { kind: "tabs" }
  | { kind: "notice" }
  | { kind: "find"; id: string }
  | { kind: "review" }
  | { kind: "message" };

/** Where the keyboard is, and where it should go. */
export class Focus {
  /** The terminal whose pane or message box has the keyboard. */
  readonly terminalId = signal("");
  /** What takes the keyboard as soon as it is on screen. */
  readonly wanted = signal<FocusTarget | undefined>(undefined);

  /** Replaces any earlier request. With no target, that one is only withdrawn. */
  request(target: FocusTarget | undefined): void {
    this.wanted.value = target;
  }

  isWanted(target: FocusTarget): boolean {
    const wanted = this.wanted.value;
    if (wanted?.kind !== target.kind) return false;
    return !("id" in wanted && "id" in target) || wanted.id === target.id;
  }
}

/** With no terminal open, there is none to go to. */
export function terminalTarget(id: string): FocusTarget | undefined {
  return id ? { kind: "terminal", id } : undefined;
}
