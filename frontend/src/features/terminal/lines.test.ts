import { Terminal } from "@xterm/xterm";
import { expect, test } from "vitest";
import { lineAround, rangeOf, textBetween } from "./lines";

async function show(output: string): Promise<Terminal> {
  const xterm = new Terminal({ cols: 30, rows: 5, convertEol: true });
  await new Promise<void>((parsed) => xterm.write(output, parsed));
  return xterm;
}

test("a link that wraps, among wide characters, has the right cells", async () => {
  // The last cell of the first row stays empty, since 日 does not fit there.
  const xterm = await show(`漢字 ${"a".repeat(24)}日本.md:2 x`);
  const line = lineAround(xterm, 1);
  expect(line.text).toBe(`漢字 ${"a".repeat(24)}日本.md:2 x`);
  expect(rangeOf(xterm.buffer.active, line, 3, 31)).toEqual({ start: { x: 6, y: 1 }, end: { x: 9, y: 2 } });
});

test("a URL whose end is out of reach is not taken for a shorter one", async () => {
  const xterm = await show(`see https://example.com/${"a".repeat(9000)}`);
  expect(lineAround(xterm, 0).text).toBe("see ");
});

test.each([
  ["at the edge, as Claude Code does", ["● https://example.com/aaaaaaaa", `  ${"b".repeat(28)}`, "  c and"]],
  ["after a / or a -, as Codex does", ["• I changed src/features/   ", "  terminal/search/deep-", "  matches.ts:3"]],
])("a word that is broken %s is whole from each of its rows", async (_, rows) => {
  const xterm = await show(`${rows.join("\n")}\n  next`);
  const whole = rows.map((row) => row.trim()).join("");
  expect(rows.map((_, y) => lineAround(xterm, y).text)).toEqual(rows.map(() => whole));
});

test.each([
  ["a path that just fits", "  I have now changed src/ab.ts", "  and more"],
  ["a URL that ends in a slash", "  see https://example.com/", "  for more, or ask"],
  ["a list of URLs", "  https://example.com/aaaaaaaa", "  https://example.com/b"],
  ["a list of folders and files", "    src/features/", "    src/terminal/search.ts"],
  ["rows with no indent", "https://example.com/aaaaaaaaaa", "more"],
])("%s stays apart from the next row", async (_, above, below) => {
  expect(lineAround(await show(`${above}\n${below}`), 0).text).toBe(above);
});

test("in any rows, each letter of a line is in the cells that are given for it", async () => {
  const pieces = ["\n  ", "\n", " ", "/", "-", "a.b", "漢", "c".repeat(9), "d".repeat(28)];
  let seed = 3;
  const pick = () => {
    seed = (seed * 48271) % 0x7fffffff;
    return pieces[seed % pieces.length];
  };
  const xterm = await show(Array.from({ length: 1500 }, pick).join(""));
  const buffer = xterm.buffer.active;
  for (let y = 0; y < buffer.length; y++) {
    const line = lineAround(xterm, y);
    const letters = line.text.split("").map((_, index) => {
      const range = rangeOf(buffer, line, index, 1);
      return (
        range &&
        textBetween(buffer, { x: range.start.x - 1, y: range.start.y - 1 }, { ...range.end, y: range.end.y - 1 })
      );
    });
    expect(letters.join("")).toBe(line.text);
  }
});
