import type { Signal } from "@preact/signals";
import type { Terminal } from "@xterm/xterm";

/** What the clipboard, links and the mouse need of the view that they serve. */
export interface ViewHandle {
  /** Its terminal's. */
  readonly id: string;
  readonly xterm: Terminal;
  readonly element: HTMLElement;
  /** Where the link under the pointer leads. */
  readonly linkTarget: Signal<string>;
  readonly replaying: boolean;
}
