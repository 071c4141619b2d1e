import type { IDisposable, Terminal } from "@xterm/xterm";

/**
 * A still copy of the screen, which stands in for it during a replay. Holding back xterm.js's painting is not
 * enough: a reset, a change of size or of screen blanks it all the same, and the hold lapses after a second.
 */
export class Cover {
  private copy: HTMLElement | undefined;
  private lifting: IDisposable | undefined;

  constructor(private readonly xterm: Terminal) {}

  put(): void {
    this.lifting?.dispose();
    const { element } = this.xterm;
    const screen = element?.querySelector(".xterm-screen");
    if (this.copy || !element?.isConnected || !screen) return;
    const copy = document.createElement("div");
    copy.className = "terminal-cover";
    copy.inert = true;
    copy.append(screen.cloneNode(true));
    for (const part of copy.querySelectorAll("style, .xterm-helpers")) part.remove();
    const canvases = copy.querySelectorAll("canvas");
    screen.querySelectorAll("canvas").forEach((canvas, index) => {
      if (canvas.width > 0 && canvas.height > 0) canvases[index]?.getContext("2d")?.drawImage(canvas, 0, 0);
    });
    element.append(copy);
    element.classList.add("covered");
    this.copy = copy;
  }

  /** Takes the cover away once the terminal has been painted. */
  lift(): void {
    if (!this.copy) return;
    this.lifting?.dispose();
    this.lifting = this.xterm.onRender(() => this.remove());
    this.xterm.refresh(0, this.xterm.rows - 1);
  }

  remove(): void {
    this.lifting?.dispose();
    this.copy?.remove();
    this.copy = undefined;
    this.xterm.element?.classList.remove("covered");
  }
}
