import interRanges from "@fontsource-variable/inter/unicode.json";
import { signal } from "@preact/signals";

const urls = import.meta.glob<string>(
  ["./fonts/*.woff2", "/node_modules/@fontsource-variable/inter/files/*-wght-normal.woff2"],
  { eager: true, import: "default", exhaustive: true }, // or Vite would skip node_modules
);

function addFace(family: string, file: string, descriptors: FontFaceDescriptors): FontFace {
  const url = Object.entries(urls).find(([path]) => path.endsWith(`/${file}.woff2`))?.[1];
  const face = new FontFace(family, `url("${url}")`, descriptors);
  document.fonts.add(face);
  return face;
}

const inter = (script: string, unicodeRange: string) =>
  addFace("Inter Variable", `inter-${script}-wght-normal`, { unicodeRange, weight: "100 900", display: "swap" });
const mono = (style: string, descriptors: FontFaceDescriptors) =>
  addFace("JetBrains Mono", `JetBrainsMono-${style}`, descriptors);
/** One face is for every weight. The web view would otherwise thicken a bold icon into a blob. */
const symbolFace = (file: string, unicodeRange: string) =>
  addFace("Heed Symbols", file, { unicodeRange, weight: "100 900", display: "swap" });
/** Marks that agents draw with, and that neither JetBrains Mono nor a plain Linux desktop has. */
const symbols = (set: string, unicodeRange: string) => symbolFace(`NotoSans${set}-subset`, unicodeRange);

/** Set once the fonts that every window needs have arrived. */
export const hasFonts = signal(false);
/** How many of the fonts that load on first use have arrived. */
export const lateFonts = signal(0);

/** The web view fetches it only when a character in the range is shown that no earlier font has. */
function nerdSymbols(file: string, unicodeRange: string): void {
  symbolFace(file, unicodeRange).loaded.then(
    () => lateFonts.value++,
    () => {},
  );
}

/**
 * Adds the bundled fonts. In a style sheet, WebKit would decode them anew, and keep the
 * old copies, whenever a terminal brings its own styles into the page or takes them out.
 */
export async function loadFonts(): Promise<void> {
  const { latin, ...otherScripts } = interRanges;
  for (const [script, range] of Object.entries(otherScripts)) inter(script, range);
  nerdSymbols("NerdSymbols", "U+23FB-23FE, U+2B58, U+E000-F8FF");
  nerdSymbols("NerdSymbols-material", "U+F0001-F1AF0");
  // xterm.js measures each style once, and would keep a fallback's widths if the font came later.
  const needed = [
    inter("latin", latin),
    mono("Regular", {}),
    mono("Bold", { weight: "700" }),
    mono("Italic", { style: "italic" }),
    mono("BoldItalic", { weight: "700", style: "italic" }),
    symbols("Symbols", "U+2387, U+23BE-23CC"),
    symbols("Symbols2", "U+23F4-23FA, U+2B1D-2B1E"),
    symbols("Math", "U+29C9"),
  ];
  await Promise.allSettled(needed.map((face) => face.load()));
  hasFonts.value = true;
}
