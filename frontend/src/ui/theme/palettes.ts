import type { ITheme } from "@xterm/xterm";
// The daemon answers programs' colour queries from the same file.
import builtIn from "../../../../backend/feature/colours/palettes.json";
import { ImportedPalette } from "../../model/types";
import type { ViewerSettings } from "../../model/window/preferences";

/** Colours by their names in config.toml. */
type Table = Record<string, string | undefined>;

export interface Palette {
  background: string;
  foreground: string;
  /** The eight colours, then their bright forms. */
  ansi: string[];
  /** The colours that the user wrote or imported. Those above have them already. */
  chosen: Table;
}

const COLOURS = ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"];
const ANSI_NAMES = [...COLOURS.map((name) => name.toLowerCase()), ...COLOURS.map((name) => `bright${name}`)];
const PALETTE_SIZE = 256;

/** A daemon from before the user's own colours sends neither table. */
export function coloursIn(settings: Partial<ViewerSettings> | undefined, isDark: boolean) {
  const { darkPalette, darkImport, darkColors, lightPalette, lightImport, lightColors } = settings ?? {};
  const imported: Table = (isDark ? darkImport : lightImport) ?? {};
  const own: Table = (isDark ? darkColors : lightColors) ?? {};
  return { id: isDark ? darkPalette : lightPalette, imported, own };
}

/** The first is the default. */
export function builtInPalettes(isDark: boolean) {
  return (isDark ? builtIn.dark : builtIn.light) as [(typeof builtIn.dark)[number], ...typeof builtIn.dark];
}

export function paletteFor(settings: Partial<ViewerSettings> | undefined, isDark: boolean): Palette {
  const { id, imported, own } = coloursIn(settings, isDark);
  const chosen = { ...(id === ImportedPalette ? imported : {}), ...own };
  // The colours that are not chosen must be legible on the background that is.
  const palettes = builtInPalettes(chosen.background ? looksDark({ background: chosen.background }) : isDark);
  const base = palettes.find((palette) => palette.id === id) ?? palettes[0];
  return {
    background: chosen.background ?? base.background,
    foreground: chosen.foreground ?? base.foreground,
    ansi: base.ansi.map((colour, index) => chosen[ANSI_NAMES[index] ?? ""] ?? colour),
    chosen,
  };
}

/** The colours from 16 up to the last that the user has set. An empty one is the standard one. */
export function extendedColours({ chosen }: Palette): string[] {
  const first = ANSI_NAMES.length;
  const colours = Array.from({ length: PALETTE_SIZE - first }, (_, index) => chosen[`color${first + index}`] ?? "");
  return colours.slice(0, colours.findLastIndex(Boolean) + 1);
}

/** WCAG's ratio, by which xterm.js goes too. */
function contrast(one: string, other: string): number {
  const linear = (value: number) => (value <= 0.03928 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const luminance = (rgb: number) =>
    0.2126 * linear((rgb >> 16) / 255) +
    0.7152 * linear(((rgb >> 8) & 0xff) / 255) +
    0.0722 * linear((rgb & 0xff) / 255);
  const ratio = (luminance(rgbOf(one)) + 0.05) / (luminance(rgbOf(other)) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** Whether the user has chosen a colour for text that has less than this contrast with the background. */
export function hasFaintChoice(palette: Palette, ratio: number): boolean {
  const forText = [...["foreground", ...ANSI_NAMES].map((name) => palette.chosen[name]), ...extendedColours(palette)];
  return forText.some((colour) => colour && contrast(colour, palette.background) < ratio);
}

/** The user may give the dark theme a light background, or the reverse. */
export const looksDark = ({ background }: Pick<Palette, "background">) => brightness(rgbOf(background)) < 128;

/** From 0 for black to 255 for white, as the daemon reckons it. */
export function brightness(rgb: number): number {
  return (299 * (rgb >> 16) + 587 * ((rgb >> 8) & 0xff) + 114 * (rgb & 0xff)) / 1000;
}

const rgbOf = (colour: string) => Number.parseInt(colour.slice(1), 16);

/** Whether the palette's background would be easier to read on that colour than its foreground. */
function hidesText(colour: string, { foreground, background }: Palette): boolean {
  const distance = (other: string) => Math.abs(brightness(rgbOf(colour)) - brightness(rgbOf(other)));
  return distance(foreground) < distance(background);
}

export function terminalTheme(palette: Palette): ITheme {
  const { background, foreground, ansi, chosen } = palette;
  const { cursor = foreground, cursorText, selection, selectionText } = chosen;
  return {
    ...Object.fromEntries(ANSI_NAMES.map((key, index) => [key, ansi[index]])),
    extendedAnsi: extendedColours(palette),
    background,
    foreground,
    cursor,
    cursorAccent: cursorText ?? (hidesText(cursor, palette) ? background : foreground),
    selectionBackground: selection ?? `${ansi[ANSI_NAMES.indexOf("blue")]}55`,
    selectionForeground: selectionText ?? (selection && hidesText(selection, palette) ? background : undefined),
  };
}
