import { signal } from "@preact/signals";
import type { Host } from "../host/host";
import type { Settings } from "../types";

/** The settings that belong to the machine that the user sits at, whichever host a terminal runs on. */
export type ViewerSettings = Pick<
  Settings,
  | "theme"
  | "darkPalette"
  | "lightPalette"
  | "darkColors"
  | "lightColors"
  | "darkImport"
  | "lightImport"
  | "fontFamily"
  | "fontSize"
  | "lineHeight"
  | "cursorStyle"
  | "cursorBlink"
  | "renderer"
  | "scrollback"
  | "copyOnSelect"
  | "optionAsMeta"
  | "keys"
  | "sidebarCollapsed"
  | "reviewSideBySide"
  | "taskAgent"
  | "doNotDisturb"
  | "dismissedHints"
>;

/** The one-time offers, by their names in the setting dismissedHints. */
export type Hint = "hooks" | `hooks:${string}` | `key:${string}` | "autoTitle" | "closeKeepsRunning";

/** The viewer's settings, which the local daemon stores. */
export class Preferences {
  readonly systemDark = signal(true);

  constructor(private readonly local: Host) {}

  /** Nothing until the first snapshot. */
  get loaded(): ViewerSettings | undefined {
    return this.local.loadedSettings.value;
  }

  /** For everything that runs only after the first snapshot. */
  get current(): ViewerSettings {
    return this.local.settings;
  }

  get isDark(): boolean {
    const theme = this.loaded?.theme;
    return theme === "dark" || (theme !== "light" && this.systemDark.value);
  }

  change(change: Partial<ViewerSettings>): Promise<void> {
    return this.local.client.changeSettings(change);
  }

  isDismissed(hint: Hint): boolean {
    return this.current.dismissedHints.includes(hint);
  }

  dismiss(hint: Hint): Promise<void> {
    return this.change({ dismissedHints: [...this.current.dismissedHints, hint] });
  }
}
