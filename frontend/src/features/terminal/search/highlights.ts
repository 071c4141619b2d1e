import type { IDisposable, Terminal } from "@xterm/xterm";
import { cssColour } from "../../../ui/theme/apply";

/** The cells that a match takes in one row. */
export interface Stretch {
  y: number;
  start: number;
  end: number;
}

/** Colours the matches that are in sight. There may be millions of others. */
export class Highlights {
  private parts: IDisposable[] = [];
  private shown = "";

  constructor(private readonly xterm: Terminal) {}

  show(all: Stretch[], current: Stretch[]): void {
    const [backgroundColor, border] = [cssColour("--match"), cssColour("--waiting")];
    const wanted = JSON.stringify([all, current, backgroundColor]);
    if (wanted === this.shown) return;
    this.clear();
    this.shown = wanted;
    for (const stretch of joinTouching(all)) this.add(stretch, backgroundColor);
    for (const stretch of current) this.add(stretch, backgroundColor, border);
  }

  clear(): void {
    for (const part of this.parts) part.dispose();
    this.parts = [];
    this.shown = "";
  }

  private add({ y, start, end }: Stretch, backgroundColor: string, border?: string): void {
    const { baseY, cursorY } = this.xterm.buffer.active;
    const marker = this.xterm.registerMarker(y - baseY - cursorY);
    const layer = border ? "top" : "bottom";
    const decoration = this.xterm.registerDecoration({ marker, x: start, width: end - start, backgroundColor, layer });
    this.parts.push(marker, ...(decoration ? [decoration] : []));
    // An erase takes the marker, though the program may print the same text again.
    marker.onDispose(() => (this.shown = ""));
    if (!border) return;
    decoration?.onRender((element) => {
      element.classList.add("current-match");
      element.style.outline = `1px solid ${border}`;
    });
  }
}

/** A screen full of one letter would otherwise take thousands of decorations. */
function joinTouching(stretches: Stretch[]): Stretch[] {
  const joined: Stretch[] = [];
  for (const stretch of stretches) {
    const last = joined.at(-1);
    if (last?.y === stretch.y && last.end >= stretch.start) last.end = stretch.end;
    else joined.push({ ...stretch });
  }
  return joined;
}
