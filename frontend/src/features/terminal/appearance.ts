import { computed, effect } from "@preact/signals";
import type { ITerminalOptions } from "@xterm/xterm";
import type { Heed } from "../../app/heed";
import type { Appearance } from "../../model/types";
import type { Store } from "../../model/window/store";
import { currentPalette, isDark } from "../../ui/theme/apply";
import { fontStack } from "../../ui/theme/fonts";
import { terminalTheme } from "../../ui/theme/palettes";

const CURSOR_STYLES = ["block", "bar", "underline"] as const;
/** Programs pick colours for dark backgrounds; on a light one, xterm.js darkens those that could not be read. */
const LIGHT_CONTRAST = 3;

export function terminalOptions(store: Store): ITerminalOptions {
  const { fontFamily, fontSize, lineHeight, cursorBlink, cursorStyle, scrollback } = store.settings;
  return {
    fontFamily: fontStack(fontFamily),
    fontSize,
    lineHeight: Math.max(1, lineHeight),
    cursorBlink,
    cursorStyle: CURSOR_STYLES.find((style) => style === cursorStyle) ?? "block",
    scrollback,
    theme: terminalTheme(currentPalette(store)),
    minimumContrastRatio: isDark(store) ? 1 : LIGHT_CONTRAST,
    drawBoldTextInBrightColors: false,
    macOptionClickForcesSelection: true,
    rescaleOverlappingGlyphs: true,
  };
}

function appearanceOf(store: Store): Appearance {
  const { foreground, background, ansi } = currentPalette(store);
  const { fontFamily, fontSize, lineHeight } = store.settings;
  const ruler = document.createElement("canvas").getContext("2d");
  if (ruler) ruler.font = `${fontSize}px ${fontStack(fontFamily)}`;
  const cell = ruler?.measureText("W");
  return {
    foreground,
    background,
    cursor: foreground,
    palette: ansi,
    cellWidth: Math.round(cell?.width ?? 0),
    cellHeight: Math.round(cell ? (cell.fontBoundingBoxAscent + cell.fontBoundingBoxDescent) * lineHeight : 0),
  };
}

/** The daemon answers programs' colour and size queries, so it must know what the window shows. */
export function followAppearance({ store, client, connection }: Heed): void {
  const appearance = computed(() => appearanceOf(store));
  effect(() => {
    if (connection.status.value.kind === "connected")
      void client.setAppearance({ ...appearance.value, renderer: store.renderer.value });
  });
}
