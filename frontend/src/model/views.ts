import type { ReadonlySignal } from "@preact/signals";
import type { Size } from "./frames";

/** What the model needs of a view, which is an xterm.js attached to one terminal. */
export interface View {
  readonly size: Size;
  readonly cursorColumn: number;
  /** Types as the user would, and so through the gate. */
  type(keys: string): void;
}

/** The window's views, by terminal. features/terminal keeps them. */
export interface Views {
  /** The terminals that are on screen. */
  readonly shown: ReadonlySignal<ReadonlySet<string>>;
  get(terminalId: string): View | undefined;
}
