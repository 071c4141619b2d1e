import { FitAddon } from "@xterm/addon-fit";
import { type ITerminalOptions, Terminal } from "@xterm/xterm";
import { prepareEmulator } from "../../model/emulator";
import type { Size } from "../../model/frames";
import { Renderer } from "./renderer";

/** Displays are made and disposed of this long after a switch, by when its history is there. */
const TIDY_AFTER_MS = 200;
/** A key that is held down switches faster than that. */
const MOST_RETIRED = 4;

export interface DisplayKind {
  options: ITerminalOptions;
  wantsWebgl: boolean;
  /** Whether its canvas can be copied at any time. */
  isCopied: boolean;
}

/** An open xterm.js that belongs to no terminal yet. */
export class Display {
  readonly element = document.createElement("div");
  readonly xterm: Terminal;
  readonly fitter = new FitAddon();
  readonly renderer: Renderer;
  onRenderer: ((inUse: "webgl" | "dom") => void) | undefined;
  private readonly sheets: HTMLStyleElement[];

  constructor({ options, wantsWebgl, isCopied }: DisplayKind, size?: Size) {
    this.element.className = "terminal-view";
    this.xterm = new Terminal({ allowProposedApi: true, ...size, ...options });
    this.xterm.loadAddon(this.fitter);
    prepareEmulator(this.xterm);
    this.xterm.open(this.element);
    this.sheets = [...this.element.querySelectorAll("style")];
    for (const sheet of this.sheets) skipRewrites(sheet);
    this.renderer = new Renderer(this.xterm, (inUse) => this.onRenderer?.(inUse), isCopied);
    this.renderer.use(wantsWebgl);
    this.raiseSheets();
  }

  /**
   * A style sheet that comes or goes makes the whole page work out its styles again, so these stay in the head.
   * The scroll bar's applies to every terminal, and the last one counts.
   */
  raiseSheets(): void {
    document.head.append(...this.sheets.filter((sheet) => sheet.parentNode));
  }

  /** xterm.js draws nothing until it has seen for itself that it is on screen, which takes a frame. */
  show(container: HTMLElement): void {
    container.append(this.element);
    const core: { _renderService: { _handleIntersectionChange(seen: { isIntersecting: boolean }): void } } =
      Reflect.get(this.xterm, "_core");
    core._renderService._handleIntersectionChange({ isIntersecting: true });
  }

  dispose(): void {
    this.renderer.release();
    // WebKit holds on to a disposed terminal for a while, so its lines are let go first.
    this.xterm.reset();
    this.xterm.dispose();
  }
}

/** xterm.js writes its style sheets again after any change of an option or a colour, and mostly they are the same. */
function skipRewrites(sheet: HTMLStyleElement): void {
  Object.defineProperty(sheet, "textContent", {
    get: () => sheet.innerHTML,
    set: (text: string) => text === sheet.innerHTML || sheet.replaceChildren(text),
  });
}

/** Making or disposing of a display takes longer than painting a screen, so neither is done while a switch waits. */
export class Displays {
  private spare: { display: Display; key: string } | undefined;
  private readonly retired: Display[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private latest: { kind: DisplayKind; display: Display } | undefined;

  take(kind: DisplayKind): Display {
    const { spare } = this;
    const display = spare?.key === JSON.stringify(kind) ? spare.display : new Display(kind);
    if (spare && spare.display !== display) this.retired.push(spare.display);
    this.spare = undefined;
    this.latest = { kind, display };
    this.tidySoon();
    return display;
  }

  retire(display: Display): void {
    this.retired.push(display);
    if (this.retired.length > MOST_RETIRED) this.retired.shift()?.dispose();
    this.tidySoon();
  }

  private tidySoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.tidy(), TIDY_AFTER_MS);
  }

  /** The next terminal is most likely of the same kind and size as the latest. */
  private tidy(): void {
    if (this.latest) {
      const { kind, display } = this.latest;
      const { cols, rows } = display.xterm;
      this.spare = { display: new Display(kind, { cols, rows }), key: JSON.stringify(kind) };
      this.latest = undefined;
    }
    for (const display of this.retired.splice(0)) display.dispose();
  }
}
