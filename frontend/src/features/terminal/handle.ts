import type { Signal } from "@preact/signals";
import type { Terminal } from "@xterm/xterm";
import type { HistoryWait } from "./historyWait";
import type { Marks } from "./marks";

/** What the clipboard, links, Find and the mouse need of the view that they serve. */
export interface ViewHandle {
  /** Its terminal's. */
  readonly id: string;
  readonly xterm: Terminal;
  readonly element: HTMLElement;
  /** Where the link under the pointer leads. */
  readonly linkTarget: Signal<string>;
  readonly marks: Marks;
  readonly replaying: boolean;
  readonly history: HistoryWait;
}
