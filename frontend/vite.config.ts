import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vitest/config";

/** Faults in xterm.js's minified code that no option or style sheet can mend. */
const XTERM_MENDS = [
  // Reverse video draws text in the background's colour, but the DOM renderer checks the foreground's for
  // contrast. It then "corrects" that to dark grey on black.
  {
    fault:
      /(?<call>_applyMinimumContrast\(\w+,\w+,)(?<colours>\w+)\.foreground(?<rest>,\w+,\w+,\w+\)\|\|(?<inverse>\w+)&&)/,
    mended: "$<call>$<inverse>?$<colours>.background:$<colours>.foreground$<rest>",
  },
  // The DOM renderer fits text to its cells by letter spacing, which WebKit adds for each glyph of a cluster, so the
  // rest of the row shifts. A cluster gets a spacing that equals no other, and so an element of its own, with a width.
  {
    fault:
      /(?<spacing>[\w$]+)=(?<room>[\w$]+\*[\w$]+)-(?<glyphs>[\w$]+\.get\([\w$]+,(?<cell>[\w$]+)\.isBold\(\))(?<between>.*?\k<spacing>!==this\.defaultSpacing&&\()(?<style>[\w$]+\.style)/,
    mended:
      '$<spacing>=$<cell>.isCombined()?NaN:$<room>-$<glyphs>$<between>isNaN($<spacing>)?$<style>.width=$<room>+"px":$<style>',
  },
  // underlines.css draws curly underlines as a border, and so needs their colour there.
  { fault: /([\w$]+\.style)\.textDecorationColor=/g, mended: "$&$1.borderColor=" },
  // SGR 59 should give an underline the text's colour again, and makes it white.
  { fault: /\.underlineColor=-1\b/, mended: ".underlineColor=0" },
];

function mendXterm(): Plugin {
  return {
    name: "mend-xterm",
    transform(code, id) {
      if (!id.includes("/@xterm/xterm/lib/xterm.mjs")) return undefined;
      return XTERM_MENDS.reduce((text, { fault, mended }) => {
        if (!fault.test(text)) this.error(`xterm.js has changed. See whether it still needs the mend of ${fault}.`);
        return text.replace(fault, mended);
      }, code);
    },
  };
}

/** WebAssembly, which the content security policy forbids, and themes that Heed does not use. */
const UNUSED = /^(@pierre\/(highlights|patches|theming\/themes)|shiki\/(wasm|engine\/oniguruma))(\/|$)/;
const LANGUAGES = fileURLToPath(new URL("src/features/review/viewer/languages.ts", import.meta.url));

/** Keeps megabytes that the diff library can load, and Heed never asks for, out of the program. */
function trimDiffLibrary(): Plugin {
  const empty = "\0unused";
  return {
    name: "trim-diff-library",
    apply: "build",
    enforce: "pre",
    resolveId(source) {
      if (source === "shiki/langs") return LANGUAGES;
      return UNUSED.test(source) ? empty : undefined;
    },
    load: (id) => (id === empty ? { code: "export default {};", syntheticNamedExports: true } : undefined),
  };
}

/** The page resolves each language and hands it to the worker, which would otherwise get a second copy of all. */
function withoutLanguages(): Plugin {
  return {
    name: "without-languages",
    load: (id) => (id === LANGUAGES ? "export const bundledLanguages = {};" : undefined),
  };
}

export default defineConfig({
  plugins: [mendXterm(), trimDiffLibrary()],
  worker: { format: "es", plugins: () => [trimDiffLibrary(), withoutLanguages()] },
  // The development server would otherwise bundle xterm.js without plugins.
  optimizeDeps: { exclude: ["@xterm/xterm"] },
  build: {
    // The WebKit of the oldest macOS in build/darwin/Info.plist, and of WebKitGTK 2.40. It knows no nested CSS.
    target: "safari16.4",
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // The page loads from the program's own binary, where one large file is fastest.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
  test: { include: ["src/**/*.test.ts"] },
});
