import { Terminal } from "@xterm/xterm";
import { expect, test } from "vitest";
import { rowText } from "../lines";
import { compile, findAll, Matches, type Query } from "./matches";
import { Transcript } from "./transcript";

/** A row that starts with + continues the one above. */
function find(query: Partial<Query>, ...rows: string[]): Matches {
  const pattern = compile({ text: "", matchesCase: false, isRegex: true, ...query });
  const wrapped = rows.map((row) => row.startsWith("+"));
  return new Matches(findAll({ pattern, rows: rows.map((row) => row.replace(/^\+/, "")), wrapped }));
}

test.each<[Partial<Query>, string[], number[][]]>([
  [{ text: "\\d+ms" }, ["took 1234ms"], [[0, 5, 6]]],
  [{ text: "aa" }, ["aaa"], [[0, 0, 2]]],
  [{ text: "x*" }, ["axb"], [[0, 1, 1]]],
  [{ text: "^b|c$" }, ["ab", "+bc  "], [[1, 1, 1]]],
  [{ text: "bc" }, ["ab", "+cd", "b", "c"], [[0, 1, 2]]],
  [{ text: "a\\-{" }, ["a-{"], [[0, 0, 3]]],
  [{ text: "É(.", isRegex: false }, ["İ é(x é(."], [[0, 6, 3]]],
  [{ text: "A", matchesCase: true }, ["aA"], [[0, 1, 1]]],
])("%o in %j", (query, rows, places) => {
  const matches = find(query, ...rows);
  expect(Array.from({ length: matches.count }, (_, index) => Object.values(matches.at(index) ?? {}))).toEqual(places);
});

test("every match of a 369 KB line is counted, and has its row", () => {
  const matches = find({ text: "ab" }, "ab".repeat(50), ...Array<string>(3689).fill(`+${"ab".repeat(50)}`));
  expect([matches.count, matches.countBefore(2, 3)]).toEqual([184_500, 102]);
  expect(matches.at(184_499)).toEqual({ row: 3689, offset: 98, length: 2 });
});

test("a transcript reads what the terminal has, and counts the rows that have left it", async () => {
  const xterm = new Terminal({ cols: 1000, rows: 4, scrollback: 700, convertEol: true, allowProposedApi: true });
  const transcript = new Transcript(xterm);
  let printed = 0;
  for (const count of [2, 600, 1, 250, 0, 500]) {
    const lines = Array.from({ length: count }, () => `${printed++}\n`).join("");
    await new Promise<void>((parsed) => xterm.write(lines, parsed));
    while (!transcript.advance());
    const buffer = xterm.buffer.active;
    expect(transcript.rows).toEqual(Array.from({ length: buffer.length }, (_, y) => rowText(buffer, y)));
    expect(transcript.dropped).toBe(Number(transcript.rows[0]));
  }
  await new Promise<void>((parsed) => xterm.write("\x1b[3J", parsed));
  expect(transcript.dropped).toBeUndefined();
});
