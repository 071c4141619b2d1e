import type { ViewHandle } from "./handle";

const [GAINED, LOST] = ["\x1b[I", "\x1b[O"];

/**
 * Knows the programs that were last told that they had lost the keyboard. A pane takes the keyboard before
 * its replay says that the program wants to hear of that, and a replay itself sends nothing.
 */
export class FocusReports {
  private readonly unfocused = new Set<string>();

  note(id: string, keys: string): void {
    if (keys === LOST) this.unfocused.add(id);
    if (keys === GAINED) this.unfocused.delete(id);
  }

  /** Call it at the end of a replay. */
  makeUp({ id, xterm }: ViewHandle): void {
    const hasKeyboard = document.hasFocus() && document.activeElement === xterm.textarea;
    if (hasKeyboard && xterm.modes.sendFocusMode && this.unfocused.has(id)) xterm.input(GAINED, false);
  }
}
