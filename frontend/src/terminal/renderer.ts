import { WebglAddon } from "@xterm/addon-webgl";
import type { Terminal } from "@xterm/xterm";

let accelerated: boolean | undefined;

/** Asks once whether WebGL here is backed by a GPU. */
function hasFastWebgl(): boolean {
  if (accelerated === undefined) {
    const context = document.createElement("canvas").getContext("webgl2", { failIfMajorPerformanceCaveat: true });
    accelerated = context !== null;
    releaseContext(context);
  }
  return accelerated;
}

/** Browsers allow about 16 contexts, and count a discarded one until it is collected. */
function releaseContext(context: WebGL2RenderingContext | null | undefined): void {
  context?.getExtension("WEBGL_lose_context")?.loseContext();
}

/** Draws a visible terminal with WebGL where that works. xterm.js's DOM renderer takes over whenever it does not. */
export class Renderer {
  private webgl: WebglAddon | undefined;
  private context: WebGL2RenderingContext | undefined;
  private setting: string | undefined;

  /** The two renderers round cell widths differently, so the size must be fitted again after a change. */
  constructor(
    private readonly xterm: Terminal,
    private readonly onChange: (inUse: "webgl" | "dom") => void,
  ) {}

  use(setting: string): void {
    if (setting === this.setting) return;
    this.release();
    this.setting = setting;
    if (setting === "webgl" || (setting === "auto" && hasFastWebgl())) this.startWebgl();
    this.onChange(this.webgl ? "webgl" : "dom");
  }

  release(): void {
    this.setting = undefined;
    this.stopWebgl();
  }

  private startWebgl(): void {
    try {
      this.webgl = new WebglAddon();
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
      this.onChange("dom");
    });
  }

  private stopWebgl(): void {
    this.webgl?.dispose();
    releaseContext(this.context);
    this.webgl = undefined;
    this.context = undefined;
  }
}
