import type { Terminal } from "@xterm/xterm";
import { takeOver } from "../../model/takeOver";
import { Cover } from "./cover";
import { takeEarlyScrolls } from "./earlyScroll";
import type { ViewHandle } from "./handle";
import type { Marks } from "./marks";
import { paintNow } from "./pacing";
import type { Reading } from "./reading";
import type { KeptSelection } from "./selection";

/** Carries a view through a replay and the history that follows it, so that the user keeps their place and their selection. */
export class Refill {
  private readonly cover: Cover;
  private isDragging = false;

  constructor(
    private readonly view: ViewHandle,
    private readonly reading: Reading,
    private readonly selection: KeptSelection,
    /** Whether a replay is slow enough to need a still copy of the screen. */
    private readonly isCovered: boolean,
  ) {
    this.cover = new Cover(view.xterm);
    view.element.addEventListener("pointerdown", () => this.followDrag(), { capture: true });
    takeEarlyScrolls(view, (rows) => reading.scrollEarly(rows, !view.replaying));
  }

  begin(): void {
    const { element, history, replaying } = this.view;
    if (this.isCovered && element.classList.contains("live")) this.cover.put();
    history.isWhole.value = false;
    if (replaying) return;
    this.reading.beforeReplay();
    this.selection.keep();
  }

  reveal(isWhole: boolean): void {
    this.view.element.classList.add("live");
    this.cover.lift();
    if (isWhole) this.finish();
  }

  /** It refuses while new lines would end a drag, or blank the pane in the middle of a program's frame. */
  takeHistory(donor: Terminal, marks: Marks): boolean {
    const { xterm } = this.view;
    if (this.isDragging || xterm.modes.synchronizedOutputMode) return false;
    donor.resize(xterm.cols, xterm.rows); // only a host that is at fault makes this a change
    this.selection.keep();
    this.reading.addHistory(() => takeOver(xterm, donor));
    this.view.marks.takeOver(marks);
    this.finish();
    paintNow(xterm); // xterm.js has emptied its rows, and by itself draws them again only if they scroll
    return true;
  }

  hide(): void {
    this.cover.remove();
  }

  leavePlace(): void {
    this.reading.leavePlace();
    this.selection.forget();
  }

  dispose(isOpen: boolean): void {
    this.reading.dispose(isOpen);
    if (isOpen) this.selection.leaveForNextView();
  }

  private finish(): void {
    this.reading.afterReplay();
    this.selection.restore();
    this.view.history.isWhole.value = true;
  }

  private followDrag(): void {
    this.isDragging = true;
    const dragging = new AbortController();
    const stop = () => {
      this.isDragging = false;
      dragging.abort();
    };
    window.addEventListener("blur", stop, { signal: dragging.signal });
    for (const end of ["pointerup", "pointercancel"]) {
      window.addEventListener(end, stop, { signal: dragging.signal, capture: true });
    }
  }
}
