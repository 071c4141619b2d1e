import { computed, signal } from "@preact/signals";
import { fits, fitted, type Room } from "../room";
import type { Pane } from "../types";
import type { Preferences } from "./preferences";

/** The smallest pane still shows a prompt and some lines above it. */
const MIN_COLS = 20;
const MIN_ROWS = 4;
/** A cell of the common monospace fonts is no larger than this, as a share of the font's size. WebKit rounds it to whole pixels. */
export const CELL = { width: 0.61, height: 1.36 };
/** What a pane takes besides its cells, in pixels: margins, the scroll bar and the header. */
const FRAME = { width: 27, height: 50 };

/** How many panes the selected tab has room for. */
export class PaneRoom {
  /** The tab's size when it was last shown. */
  readonly pixels = signal({ width: 1e6, height: 1e6 });

  private readonly room = computed((): Room => {
    const { fontSize, lineHeight } = this.preferences.current;
    const { width, height } = this.pixels.value;
    return {
      right: width / (MIN_COLS * Math.ceil(CELL.width * fontSize) + FRAME.width),
      down: height / (MIN_ROWS * Math.ceil(CELL.height * fontSize * Math.max(1, lineHeight)) + FRAME.height),
    };
  });

  constructor(private readonly preferences: Preferences) {}

  holds(root: Pane): boolean {
    return fits(root, this.room.value);
  }

  /** The panes as they are shown. The stored ratios stay, so a window that grows again gets them back. */
  fit(root: Pane): Pane {
    return this.holds(root) ? fitted(root, this.room.value) : root;
  }
}
