import { Terminal } from "@xterm/xterm";
import { expect, onTestFinished, test } from "vitest";
import { Reading } from "./reading";

const numbered = (from: number, count: number, length = 100) =>
  Array.from({ length: count }, (_, index) => `line ${from + index} `.padEnd(length, "abcdefg"));

function open(scrollback: number, stored = new Map<string, string>()) {
  const xterm = new Terminal({ cols: 120, rows: 30, scrollback });
  const reading = new Reading("a", xterm, {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => void stored.set(key, value),
    removeItem: (key) => void stored.delete(key),
  });
  onTestFinished(() => reading.dispose(false));
  const buffer = xterm.buffer.normal;
  const row = (y: number) => buffer.getLine(y)?.translateToString(true) ?? "";
  const print = (lines: string[]) => new Promise<void>((done) => xterm.write(`${lines.join("\r\n")}\r\n`, done));
  const lines = () =>
    Array.from({ length: buffer.length }, (_, y) => (buffer.getLine(y)?.isWrapped ? "" : "\n") + row(y))
      .join("")
      .trim()
      .split("\n");
  return { xterm, reading, print, lines, top: () => row(buffer.viewportY) };
}

test("no size loses a line of a full history, and the limit is the same afterwards", async () => {
  const { xterm, reading, print, lines } = open(300);
  await print(numbered(0, 400));
  const before = lines();
  for (const [cols, rows] of [
    [119, 30],
    [10, 1],
    [61, 80],
    [11, 3],
    [120, 30],
  ] as const)
    reading.resize({ cols, rows });
  expect(lines()).toEqual(before);
  expect(xterm.options.scrollback).toBe(300);
});

test("what is printed in a narrow pane leaves the history in place", async () => {
  const { reading, print, lines } = open(1000);
  await print(numbered(0, 300));
  reading.resize({ cols: 12, rows: 5 });
  await print(numbered(300, 300));
  reading.resize({ cols: 120, rows: 30 });
  expect(lines()).toEqual(numbered(0, 600));
});

test("the room that a narrow pane gave to short lines is taken back when it widens", async () => {
  const { xterm, reading, print } = open(300);
  reading.resize({ cols: 10, rows: 30 });
  await print(numbered(0, 3000, 1));
  reading.resize({ cols: 200, rows: 30 });
  expect(xterm.buffer.normal.baseY).toBeLessThanOrEqual(800);
});

test("a scroll that comes before any row is made up for, unless the user has typed since", async () => {
  for (const [hasTyped, expected] of [
    [false, /^line 442 /],
    [true, /^line 471 /],
  ] as const) {
    const { reading, print, top } = open(1000);
    reading.scrollEarly(29, false);
    reading.scrollEarly(-29, false);
    if (hasTyped) reading.leavePlace();
    await print(numbered(0, 500));
    reading.afterReplay();
    expect(top()).toMatch(expected);
  }
});

test("the top line stays at the top at any width, and in a new page at another", async () => {
  const stored = new Map<string, string>();
  const { xterm, reading, print, top } = open(1000, stored);
  await print(numbered(0, 500));
  reading.afterReplay();
  xterm.scrollToLine(200);
  for (const cols of [40, 200, 17]) {
    reading.resize({ cols, rows: 20 });
    expect(top()).toMatch(/^line 200 /);
  }
  reading.dispose(true);

  const next = open(1000, stored);
  await next.print(numbered(50, 500));
  next.reading.afterReplay();
  expect(next.top()).toMatch(/^line 200 /);
});
