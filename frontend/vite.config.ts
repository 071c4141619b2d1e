import { fileURLToPath } from "node:url";
import { defineConfig, type Plugin } from "vitest/config";

/** The call, in xterm.js's minified DOM renderer, for text in the default colour. `inverse` is its flag for reverse video. */
const CONTRAST_CHECK =
  /(?<call>_applyMinimumContrast\(\w+,\w+,)(?<colours>\w+)\.foreground(?<rest>,\w+,\w+,\w+\)\|\|(?<inverse>\w+)&&)/;

/**
 * Reverse video draws text in the background's colour, but xterm.js's DOM renderer checks the foreground's for
 * contrast. It then "corrects" that to dark grey on black. No option or style sheet can tell such cells apart.
 */
function mendReverseVideo(): Plugin {
  return {
    name: "mend-reverse-video",
    transform(code, id) {
      if (!id.includes("/@xterm/xterm/lib/xterm.mjs")) return undefined;
      if (!CONTRAST_CHECK.test(code)) this.error("xterm.js has changed. See whether it still needs this plugin.");
      return code.replace(CONTRAST_CHECK, "$<call>$<inverse>?$<colours>.background:$<colours>.foreground$<rest>");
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
  plugins: [mendReverseVideo(), trimDiffLibrary()],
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
