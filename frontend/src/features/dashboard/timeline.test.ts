import { expect, test } from "vitest";
import type { Phase } from "../../model/types";
import { stretches, totals, totalsOfRows, windowFor } from "./timeline";

const MINUTE = 60_000;
const span = (phase: Phase, minute: number) => ({ phase, start: new Date(minute * MINUTE).toISOString() });
const spans = [span("idle", 0), span("working", 10), span("waiting", 30), span("working", 45)];

test("totals count only the time inside the window, up to now", () => {
  expect(totals(stretches(spans, 20 * MINUTE, 50 * MINUTE))).toEqual({
    working: 15 * MINUTE,
    waiting: 15 * MINUTE,
    idle: 0,
  });
});

test("the window grows with the oldest timeline, up to eight hours", () => {
  expect([10, 50, 5000].map((now) => windowFor([[], spans], now * MINUTE) / MINUTE)).toEqual([15, 60, 480]);
});

test("three rows that read 1m add up to 3m", () => {
  const row = stretches([span("working", 0)], 0, 1.9 * MINUTE);
  expect(totalsOfRows([row, row, row]).working).toBe(3 * MINUTE);
});
