import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { DiffFile } from "../../../model/types";
import { visibleText } from "../visible";
import { contentOf } from "./content";
import { findAgain, linesOf, plainText, quoteOf } from "./lines";

// The diff library reads this as it loads, and Node 20 lacks it.
vi.hoisted(() => vi.stubGlobal("navigator", { userAgent: "" }));

const FILE: DiffFile = { path: "a", change: "modified", kind: "text", added: 1, removed: 1 };
/** Lines that look like parts of a patch, or hold what a parser might take for the end of a line. */
const TRICKY = ["", "-- a", "++ b", "@@ -1 +1 @@", "diff --git a/a b/a", "\\ No", "a\rb", "c\r", "\u2028", "\x1b[2J"];
const ROUNDS = 150;

test("each line of a diff has the text that its numbers name in the two files", { timeout: 120_000 }, () => {
  const cwd = mkdtempSync(join(tmpdir(), "heed"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  let seed = 1;
  const random = (below: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const anyLine = () => TRICKY[random(TRICKY.length * 2)] ?? `line ${random(1000)}`;
  const split = (text: string) => (text ? text.replace(/\n$/, "").split("\n") : []);
  const shown = (line: string | undefined) => line && visibleText(line.replace(/\r$/, ""));

  for (let round = 0; round < ROUNDS; round++) {
    const before = Array.from({ length: random(40) }, anyLine);
    const after = before.flatMap((line) => [[], [anyLine()], [line, anyLine()]][random(25)] ?? [line]);
    const oldText = before.join("\n") + (random(4) ? "\n" : "");
    const newText = after.join("\n") + (random(4) ? "\n" : "");
    writeFileSync(join(cwd, "old"), oldText);
    writeFileSync(join(cwd, "new"), newText);
    const options = { cwd, env: { PATH: process.env.PATH, HOME: cwd }, encoding: "utf8" } as const;
    const patch = spawnSync("git", ["diff", "--no-index", "old", "new"], options).stdout;
    if (oldText === newText) continue;

    const whole = linesOf(contentOf(FILE, patch, { patch, oldText, newText }).diff);
    const partial = linesOf(contentOf(FILE, patch).diff);
    expect(whole.filter((line) => line.old).map(plainText), patch).toEqual(split(oldText).map(shown));
    expect(whole.filter((line) => line.new).map(plainText), patch).toEqual(split(newText).map(shown));
    expect(partial.length).toBeGreaterThan(0);
    expect(whole, patch).toEqual(expect.arrayContaining(partial));
  }
});

test("a comment is about the old version only if its lines were removed and none was added", () => {
  const [kept, removed, added] = [
    { old: 1, new: 4, text: "kept" },
    { old: 2, text: "removed‹CR›" },
    { new: 5, text: "added" },
  ];
  expect(quoteOf([kept, removed])).toEqual({ side: "old", startLine: 1, endLine: 2, quote: "kept\nremoved" });
  expect(quoteOf([kept, removed, added])).toEqual({ side: "new", startLine: 4, endLine: 5, quote: "kept\nadded" });
});

test("a line is found again by its old number, or else by the nearest with its text", () => {
  const lines = ["}", "a", "}", "b", "}"].map((text, index) => ({ text, new: index + 1, old: index ? 0 : 7 }));
  expect(findAgain(lines, { old: 7, new: 5, text: "}" })).toBe(0);
  expect(findAgain(lines, { new: 6, text: "}" })).toBe(4);
  expect(findAgain(lines, { new: 2, text: "gone" })).toBe(1);
});
