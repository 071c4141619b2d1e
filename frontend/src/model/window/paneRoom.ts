import { signal } from "@preact/signals";
import type { Hosts } from "../host/hosts";
import { fits, fitted, type Least, type Room } from "../room";
import type { Pane } from "../types";
import type { Preferences } from "./preferences";

/** The smallest pane still shows a prompt and some lines above it. */
const MIN_COLS = 20;
const MIN_ROWS = 4;
/** Claude Code gives its prompt half of the rows, and in fewer than five of them it cuts off the line that is being typed. */
const MIN_AGENT_ROWS = 10;
/** A cell of the common monospace fonts is no larger than this, as a share of the font's size. WebKit rounds it to whole pixels. */
export const CELL = { width: 0.61, height: 1.36 };
/** What a pane takes besides its cells, in pixels: margins, the scroll bar and the header. */
const FRAME = { width: 27, height: 50 };

/** How many panes the selected tab has room for. */
export class PaneRoom {
  /** The tab's size in pixels when it was last shown. */
  readonly pixels = signal<Room>({ right: 1e6, down: 1e6 });

  constructor(
    private readonly hosts: Hosts,
    private readonly preferences: Preferences,
  ) {}

  leastRows(terminalId: string): number {
    return this.hosts.of(terminalId).terminal(terminalId)?.agent ? MIN_AGENT_ROWS : MIN_ROWS;
  }

  holds(root: Pane): boolean {
    return fits(root, this.pixels.value, this.least);
  }

  /** The panes as they are shown. The stored ratios stay, so a window that grows again gets them back. */
  fit(root: Pane): Pane {
    return this.holds(root) ? fitted(root, this.pixels.value, this.least) : root;
  }

  private readonly least: Least = (terminalId) => {
    const { fontSize, lineHeight } = this.preferences.current;
    return {
      right: MIN_COLS * Math.ceil(CELL.width * fontSize) + FRAME.width,
      down: this.leastRows(terminalId) * Math.ceil(CELL.height * fontSize * Math.max(1, lineHeight)) + FRAME.height,
    };
  };
}
