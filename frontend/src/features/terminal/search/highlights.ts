import type { Terminal } from "@xterm/xterm";

/** The cells that a match takes in one row. */
export interface Stretch {
  y: number;
  start: number;
  end: number;
}

/**
 * Tints the matches that are in sight, in a layer over the screen. xterm.js's decorations will not do: they have no
 * outline on the alternate screen, and one whose row is erased can keep its colour for good.
 */
export class Highlights {
  private readonly layer = document.createElement("div");
  private shown = "";

  constructor(private readonly xterm: Terminal) {
    this.layer.className = "matches";
    xterm.element?.querySelector(".xterm-screen")?.append(this.layer);
  }

  /** Rows count from the pane's top. */
  show(all: Stretch[], current: Stretch[]): void {
    const wanted = JSON.stringify([all, current, this.xterm.cols, this.xterm.rows]);
    if (wanted === this.shown) return;
    this.shown = wanted;
    // The selection colours the current match.
    const others = all.filter(({ y, start }) => !current.some((own) => own.y === y && own.start === start));
    this.layer.replaceChildren(
      ...joinTouching(others).map((stretch) => this.box(stretch, "match")),
      ...current.map((stretch) => this.box(stretch, "current-match")),
    );
  }

  dispose(): void {
    this.layer.remove();
  }

  private box({ y, start, end }: Stretch, className: string): HTMLElement {
    const { cols, rows } = this.xterm;
    const box = document.createElement("div");
    box.className = className;
    box.style.inset = [y / rows, 1 - end / cols, 1 - (y + 1) / rows, start / cols]
      .map((part) => `${100 * part}%`)
      .join(" ");
    return box;
  }
}

/** A screen full of one letter would otherwise take thousands of elements. */
function joinTouching(stretches: Stretch[]): Stretch[] {
  const joined: Stretch[] = [];
  for (const stretch of stretches) {
    const last = joined.at(-1);
    if (last?.y === stretch.y && last.end >= stretch.start) last.end = stretch.end;
    else joined.push({ ...stretch });
  }
  return joined;
}
