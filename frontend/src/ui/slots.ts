import type { ComponentChildren } from "preact";
import type { Terminal } from "../model/types";

/** How a feature shows a terminal without importing the features that draw one. app/ fills it. */
export interface PaneSlot {
  renderPane(terminal: Terminal): ComponentChildren;
}
