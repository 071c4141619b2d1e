import { type CodeViewOptions, registerCustomCSSVariableTheme } from "@pierre/diffs";
import { WorkerPoolManager } from "@pierre/diffs/worker";
import ColourWorker from "@pierre/diffs/worker/worker.js?worker";
import innerStyle from "./inner.css?inline";

/** Takes its colours from review.css, so that a change of theme colours nothing again. */
const THEME = "heed";
export const HEADER_HEIGHT = 30;
const SEPARATOR_HEIGHT = 24;
/** Colours for more lines than this would hold up the page as they arrive from the worker. */
const MAX_COLOURED_LINES = 3000;
export const CONTEXT_STEP = 20;

registerCustomCSSVariableTheme(THEME, {});

/** Lines are painted plain at once, and a worker colours them afterwards. */
export function startColouring(): WorkerPoolManager {
  return new WorkerPoolManager(
    { workerFactory: () => new ColourWorker(), poolSize: 1 },
    { theme: THEME, preferredHighlighter: "shiki-js", preferredDiffLib: "jsdiff" },
  );
}

export interface Look {
  isDark: boolean;
  sideBySide: boolean;
  lineHeight: number;
}

export function lookOptions({ isDark, sideBySide, lineHeight }: Look): CodeViewOptions<undefined, undefined> {
  return {
    theme: THEME,
    themeType: isDark ? "dark" : "light",
    unsafeCSS: innerStyle,
    diffStyle: sideBySide ? "split" : "unified",
    diffIndicators: "classic",
    overflow: "wrap",
    hunkSeparators: "line-info-basic",
    expansionLineCount: CONTEXT_STEP,
    tokenizeMaxLength: MAX_COLOURED_LINES,
    stickyHeaders: true,
    pointerEventsOnScroll: true,
    searchOptions: { disableShortcuts: true },
    layout: { paddingTop: 0, paddingBottom: 0, gap: 0 },
    itemMetrics: { lineHeight, diffHeaderHeight: HEADER_HEIGHT, hunkSeparatorHeight: SEPARATOR_HEIGHT, spacing: 0 },
  };
}
