import type { Bridge } from "../../platform/bridge";
import { DOUBLE_TAP_MS } from "./targets";

/**
 * Every dialog of the toolkit's own opens through this. The page never hears the key or click that closes one, so
 * it would take a repeat or a second tap of that for input to the terminal beneath.
 */
export class NativeDialogs {
  private openCount = 0;
  private openedAt = 0;
  private closedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly bridge: Bridge) {}

  /** From the request until the key that closed the dialog has been let go. */
  get isOpen(): boolean {
    return this.openCount > 0;
  }

  /** Whether a key or click came early enough to be the second of two, of which a dialog took the first. */
  mayEcho({ timeStamp }: Event): boolean {
    return this.isOpen || (timeStamp >= this.openedAt && timeStamp < this.closedAt + DOUBLE_TAP_MS);
  }

  pickFolder(): Promise<string> {
    return this.show(() => this.bridge.PickFolder());
  }

  pickTheme(): Promise<string> {
    return this.show(() => this.bridge.PickTheme());
  }

  private async show<Answer>(dialog: () => Promise<Answer>): Promise<Answer> {
    this.openCount++;
    this.openedAt = performance.now();
    try {
      return await dialog();
    } finally {
      this.openCount--;
      this.closedAt = performance.now();
    }
  }
}
