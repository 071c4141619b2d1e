import type { WebglAddon } from "@xterm/addon-webgl";
import type { Terminal } from "@xterm/xterm";
import { paceOutput } from "./pacing";
import { RowKeeper } from "./rows";

let Addon: typeof WebglAddon | undefined;

/** The addon is a fifth of the page's script, which a window with no GPU is spared. */
export async function loadWebgl(): Promise<void> {
  Addon = (await import("@xterm/addon-webgl")).WebglAddon;
}

/** Draws a visible terminal with WebGL where that works. xterm.js's DOM renderer takes over whenever it does not. */
export class Renderer {
  private webgl: WebglAddon | undefined;
  private context: WebGL2RenderingContext | undefined;
  private rows: RowKeeper | undefined;
  private wanted: boolean | undefined;

  /** The two renderers round cell widths differently, so the size must be fitted again after a change. */
  constructor(
    private readonly xterm: Terminal,
    private readonly onChange: (inUse: "webgl" | "dom") => void,
    /** Whether a canvas can be copied at any time, which costs a little on each paint. */
    private readonly isCopied = false,
  ) {
    paceOutput(xterm, () => this.wanted !== undefined && !this.webgl);
  }

  get inUse(): "webgl" | "dom" {
    return this.webgl ? "webgl" : "dom";
  }

  use(webgl: boolean): void {
    if (webgl === this.wanted) return;
    this.release();
    this.wanted = webgl;
    if (webgl) this.startWebgl();
    if (this.webgl) this.onChange("webgl");
    else this.useDom();
  }

  release(): void {
    this.wanted = undefined;
    this.stopWebgl();
  }

  private useDom(): void {
    this.rows ??= new RowKeeper(this.xterm);
    this.rows.adopt();
    this.onChange("dom");
  }

  private startWebgl(): void {
    if (!Addon) return;
    try {
      this.webgl = new Addon({ preserveDrawingBuffer: this.isCopied });
      this.xterm.loadAddon(this.webgl);
    } catch {
      this.stopWebgl();
      return;
    }
    const canvases = [...(this.xterm.element?.querySelectorAll("canvas") ?? [])];
    this.context = canvases.map((canvas) => canvas.getContext("webgl2")).find((context) => context !== null);
    // The addon itself would show nothing for three seconds, in the hope that the context returns.
    this.context?.canvas.addEventListener("webglcontextlost", ({ target }) => {
      if (target !== this.context?.canvas) return;
      this.stopWebgl();
      this.useDom();
    });
  }

  private stopWebgl(): void {
    this.webgl?.dispose();
    // Browsers allow about 16 contexts, and count a discarded one until it is collected.
    this.context?.getExtension("WEBGL_lose_context")?.loseContext();
    this.webgl = undefined;
    this.context = undefined;
  }
}
