import { effect } from "@preact/signals";
import type { Store } from "../../model/window/store";
import { DARK_PALETTES, LIGHT_PALETTES, type Palette } from "./palettes";

export function isDark(store: Store): boolean {
  const theme = store.loadedSettings.value?.theme;
  return theme === "dark" || (theme !== "light" && store.systemDark.value);
}

export function currentPalette(store: Store): Palette {
  const settings = store.loadedSettings.value;
  const [palettes, id] = isDark(store)
    ? [DARK_PALETTES, settings?.darkPalette]
    : [LIGHT_PALETTES, settings?.lightPalette];
  return palettes.find((palette) => palette.id === id) ?? palettes[0];
}

export function cssColour(variable: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(variable).trim();
}

export function applyTheme(store: Store): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  store.systemDark.value = system.matches;
  system.addEventListener("change", () => (store.systemDark.value = system.matches));
  effect(() => {
    const root = document.documentElement;
    root.dataset.theme = isDark(store) ? "dark" : "light";
    root.style.setProperty("--terminal-background", currentPalette(store).background);
  });
}
