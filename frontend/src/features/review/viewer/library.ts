import { type CodeViewOptions, i18n, registerCustomCSSVariableTheme } from "@pierre/diffs";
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
// The library's own words do not fit side by side.
i18n.set({ messages: { unknownUnmodifiedLines: "More lines" } });

/** A worker needs up to a second to learn a language, so it outlasts the panel by this long. */
const KEEP_WORKER_MS = 120_000;

let pool: WorkerPoolManager | undefined;
let users = 0;
let retirement: ReturnType<typeof setTimeout> | undefined;

/** Lines are painted plain at once, and this colours them afterwards, in a worker. */
export function borrowColouring(): WorkerPoolManager {
  users++;
  clearTimeout(retirement);
  pool ??= new WorkerPoolManager(
    { workerFactory: () => new ColourWorker(), poolSize: 1 },
    { theme: THEME, preferredHighlighter: "shiki-js", preferredDiffLib: "jsdiff" },
  );
  return pool;
}

export function returnColouring(): void {
  users--;
  if (users > 0) return;
  retirement = setTimeout(() => {
    pool?.terminate();
    pool = undefined;
  }, KEEP_WORKER_MS);
}

/** The library gives these an icon alone. */
export function nameButtons(file: HTMLElement): void {
  for (const button of file.shadowRoot?.querySelectorAll("[data-expand-button]:not([title])") ?? []) {
    button.setAttribute("title", "Show more lines (X)");
  }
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
    parseDiffOptions: { disableLineMatching: true },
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
