import { computed, effect } from "@preact/signals";
import type { ITerminalOptions } from "@xterm/xterm";
import { Refusal } from "../../model/host/client";
import type { Host } from "../../model/host/host";
import type { Appearance } from "../../model/types";
import type { Preferences } from "../../model/window/preferences";
import type { WindowState } from "../../model/window/state";
import { currentPalette } from "../../ui/theme/apply";
import { lateFonts } from "../../ui/theme/faces";
import { fontStack } from "../../ui/theme/fonts";
import { extendedColours, hasFaintChoice, looksDark, paletteFor, terminalTheme } from "../../ui/theme/palettes";

const CURSOR_STYLES = ["block", "bar", "underline"] as const;
/** Programs pick colours for dark backgrounds; on a light one, xterm.js darkens those that could not be read. */
const LIGHT_CONTRAST = 3;

/** The window's theme, unless the program draws for a background of the other kind. */
export function showsDark(preferences: Preferences, drawnDark: boolean | undefined): boolean {
  const fits = drawnDark === undefined || drawnDark === looksDark(currentPalette(preferences));
  return fits ? preferences.isDark : drawnDark;
}

export function terminalOptions(preferences: Preferences, isDark = preferences.isDark): ITerminalOptions {
  const palette = paletteFor(preferences.current, isDark);
  // xterm.js cannot spare some colours, and those that the user chose are drawn as written.
  const darkens = !looksDark(palette) && !hasFaintChoice(palette, LIGHT_CONTRAST);
  const { fontFamily, fontSize, lineHeight, cursorBlink, cursorStyle, scrollback } = preferences.current;
  return {
    // Both renderers keep what they drew and measured before a font arrived, until the list of fonts changes.
    fontFamily: fontStack(fontFamily) + ", monospace".repeat(lateFonts.value),
    fontSize,
    lineHeight: Math.max(1, lineHeight),
    cursorBlink,
    cursorStyle: CURSOR_STYLES.find((style) => style === cursorStyle) ?? "block",
    scrollback,
    theme: terminalTheme(palette),
    minimumContrastRatio: darkens ? LIGHT_CONTRAST : 1,
    vtExtensions: { colorSchemeQuery: false }, // the daemon answers
    drawBoldTextInBrightColors: false,
    macOptionClickForcesSelection: true,
    macOptionIsMeta: preferences.current.optionAsMeta === true, // an older daemon lacks the setting
    rescaleOverlappingGlyphs: true,
  };
}

function appearanceOf(preferences: Preferences): Appearance {
  const palette = currentPalette(preferences);
  const { foreground, background, ansi, chosen } = palette;
  const { fontFamily, fontSize, lineHeight } = preferences.current;
  const ruler = document.createElement("canvas").getContext("2d");
  if (ruler) ruler.font = `${fontSize}px ${fontStack(fontFamily)}`;
  const cell = ruler?.measureText("W");
  return {
    foreground,
    background,
    cursor: chosen.cursor ?? foreground,
    palette: [...ansi, ...extendedColours(palette)],
    cellWidth: Math.round(cell?.width ?? 0),
    cellHeight: Math.round(cell ? (cell.fontBoundingBoxAscent + cell.fontBoundingBoxDescent) * lineHeight : 0),
  };
}

/** The daemon answers programs' colour and size queries, so it must know what the window shows. */
export function followAppearance(host: Host, { preferences, renderer }: WindowState): () => void {
  const appearance = computed(() => appearanceOf(preferences));
  return effect(() => {
    if (!host.isConnected) return;
    // If the daemon goes before it has answered, the next one is told anyway.
    void host.client.setAppearance({ ...appearance.value, renderer: renderer.value }).catch((error) => {
      if (error instanceof Refusal && !error.host) throw error;
    });
  });
}
