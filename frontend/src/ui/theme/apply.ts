import { effect } from "@preact/signals";
import type { Preferences } from "../../model/window/preferences";
import { DARK_PALETTES, LIGHT_PALETTES, type Palette } from "./palettes";

export function currentPalette(preferences: Preferences): Palette {
  const settings = preferences.loaded;
  const [palettes, id] = preferences.isDark
    ? [DARK_PALETTES, settings?.darkPalette]
    : [LIGHT_PALETTES, settings?.lightPalette];
  return palettes.find((palette) => palette.id === id) ?? palettes[0];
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
