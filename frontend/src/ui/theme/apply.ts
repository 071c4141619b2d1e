import { effect } from "@preact/signals";
import type { Preferences } from "../../model/window/preferences";
import { type Palette, paletteFor } from "./palettes";

export function currentPalette(preferences: Preferences): Palette {
  return paletteFor(preferences.loaded, preferences.isDark);
}

export function cssColour(variable: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(variable).trim();
}

export function applyTheme(preferences: Preferences): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  preferences.systemDark.value = system.matches;
  system.addEventListener("change", () => (preferences.systemDark.value = system.matches));
  effect(() => {
    const root = document.documentElement;
    root.dataset.theme = preferences.isDark ? "dark" : "light";
    root.style.setProperty("--terminal-background", currentPalette(preferences).background);
  });
}
