import type { Terminal } from "@xterm/xterm";
import type { Size } from "../../model/frames";

/** A pane that has just shrunk is too small as well, until the daemon answers. */
const ANSWER_MS = 500;

/**
 * A terminal has one size, which a larger window may have set. A pane that cannot hold it says so, and shows
 * the last rows that are in use, since prompts and requests are there.
 */
export class CutOff {
  private room: Size | undefined;
  private isShown = false;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly xterm: Terminal,
    private readonly isLinked: () => boolean,
  ) {
    xterm.onResize(() => this.check());
    xterm.onWriteParsed(() => this.isShown && this.show(true));
  }

  /** A view that is out of sight has no room. */
  setRoom(room: Size | undefined): void {
    this.room = room;
    this.check();
  }

  private check(): void {
    const { xterm, room } = this;
    const isTooLarge = room !== undefined && (xterm.cols > room.cols || xterm.rows > room.rows);
    clearTimeout(this.timer);
    if (this.isShown) this.show(isTooLarge);
    else if (isTooLarge) this.timer = setTimeout(() => this.show(this.isLinked()), ANSWER_MS);
  }

  private show(isShown: boolean): void {
    const { element, rows } = this.xterm;
    if (!element) return;
    this.isShown = isShown;
    const above = isShown && this.room ? rowsInUse(this.xterm) - this.room.rows : 0;
    element.style.translate = above > 0 ? `0 ${(-100 * above) / rows}%` : "";
    element.parentElement?.classList.toggle("cut-off", isShown);
  }
}

function rowsInUse({ buffer, rows }: Terminal): number {
  const { active } = buffer;
  let last = rows - 1;
  while (
    last > active.cursorY &&
    !active
      .getLine(active.baseY + last)
      ?.translateToString()
      .trim()
  )
    last--;
  return last + 1;
}
