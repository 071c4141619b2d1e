import { asTotalled } from "../../model/describe";
import type { Phase, Span } from "../../model/types";

export interface Stretch {
  phase: Phase;
  start: number;
  end: number;
}

const MINUTE = 60_000;
/** The timeline is the shortest of these that holds everything, so that a young session is not a sliver. */
const WINDOWS = [5, 15, 60, 120, 240, 480].map((minutes) => minutes * MINUTE);

/** One window for all rows, so that they can be compared down the page. */
export function windowFor(timelines: Span[][], now: number): number {
  const oldest = Math.min(now, ...timelines.flatMap(([first]) => (first ? [Date.parse(first.start)] : [])));
  return WINDOWS.find((length) => now - oldest <= length) ?? Math.max(...WINDOWS);
}

/** The spans, each with its end, cut to the time from `from` to `now`. */
export function stretches(spans: Span[], from: number, now: number): Stretch[] {
  const starts = spans.map(({ start }) => Math.min(now, Math.max(from, Date.parse(start))));
  return spans
    .map(({ phase }, index) => ({ phase, start: starts[index] ?? now, end: starts[index + 1] ?? now }))
    .filter(({ start, end }) => end > start);
}

export function totals(all: Stretch[]): Record<Phase, number> {
  const sums = { working: 0, waiting: 0, idle: 0 };
  for (const { phase, start, end } of all) sums[phase] += end - start;
  return sums;
}

/** Adds up the rows as they read, or three rows of "1m" could make "5m". */
export function totalsOfRows(rows: Stretch[][]): Record<Phase, number> {
  const sum = (phase: Phase) => rows.reduce((all, row) => all + asTotalled(totals(row)[phase]), 0);
  return { working: sum("working"), waiting: sum("waiting"), idle: sum("idle") };
}
