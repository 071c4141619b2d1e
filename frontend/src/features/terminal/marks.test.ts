import { Terminal } from "@xterm/xterm";
import { describe, expect, test } from "vitest";
import { rowText } from "./lines";
import { Marks } from "./marks";

const mark = (body: string) => `\x1b]133;${body}\x07`;
const [A, C, D] = [mark("A"), mark("C"), mark("D;0")];
const left = (folder: string) => `\x1b]7772;${folder}\x1b\\`;
const run = (line: string, output: string) => `${A}$ ${line}\n${C}${output}${D}`;
const CLEAR = "\x1b[H\x1b[2J";

async function show(output: string, scrollback = 100) {
  const xterm = new Terminal({ cols: 30, rows: 5, scrollback, convertEol: true, allowProposedApi: true });
  const marks = new Marks(xterm);
  const write = (more: string) => new Promise<void>((parsed) => xterm.write(more, parsed));
  await write(output);
  const rows = () => Array.from({ length: xterm.buffer.active.length }, (_, y) => rowText(xterm.buffer.active, y));
  return {
    xterm,
    marks,
    write,
    prompts: () => marks.promptRows.map((y) => rows()[y]),
    folderOf: (text: string) => marks.folderAt(rows().indexOf(text)),
  };
}

describe("prompts and the last output", () => {
  test("stay with their text as it wraps anew", async () => {
    const long = "漢字 and more ".repeat(6).trim();
    const { xterm, marks, prompts } = await show(`${run("a", `${long}\n`)}${run("b", `${long}\n\n  x\n`)}${A}$ `);
    for (const cols of [30, 11, 100, 7]) {
      xterm.resize(cols, 5);
      expect(prompts()).toEqual(["$ a", "$ b", "$ "]);
      expect(marks.lastOutput).toEqual({ text: `${long}\n\n  x`, isRunning: false, isCut: false });
    }
  });

  test("count once when the user's own integration marks them too", async () => {
    const prompt = `${A}\n${mark("A;cl=m")}~/shop\n$ ${mark("B")}`;
    const { marks } = await show(`${prompt}a \\\n${mark("A;k=s")}> b\n${C}${C}out\n${D}${D}${prompt}\n${D}${prompt}`);
    expect(marks.promptRows).toEqual([0, 5, 8]);
    expect(marks.lastOutput?.text).toBe("out");
  });

  test.each([
    ["bash", `out${D}${A}$ `],
    ["zsh", `out\x1b[1;7m%\x1b[m${" ".repeat(29)}\r \r${D}${A}\r\x1b[J$ `],
  ])("leave out what %s puts after output with no line break", async (_, rest) => {
    const { xterm, marks } = await show(`${A}$ a\n${C}${rest}`);
    expect(marks.lastOutput?.text).toBe("out");
    xterm.resize(60, 5);
    expect(marks.lastOutput?.text).toBe("out");
  });

  test("outlast a clearing of the screen", async () => {
    const { marks, write, prompts } = await show(`${run("a", "1\n2\n3\n4\n5\n6\n")}${A}$ ${CLEAR}$ b\n${C}x\n`);
    expect(prompts()).toEqual(["$ a", "$ b"]);
    expect(marks.lastOutput).toMatchObject({ text: "x", isRunning: true });
    await write(`${CLEAR}y\n${D}${A}$ `);
    expect(marks.lastOutput?.text).toBe("y");
  });

  test.each([
    ["Ctrl+L", "1\n2\n3\n4\n5\n6\n", `${CLEAR}$ `],
    ["bash draws its prompt over it", "{}", "\r\x1b[K$ "],
  ])("the output is still whole after %s", async (_, output, redraw) => {
    const { marks } = await show(`${run("a", output)}${A}$ ${redraw}`);
    expect(marks.lastOutput).toEqual({ text: output.trim(), isRunning: false, isCut: false });
  });

  test("tell when the output's start has left the history, also in a replay that lacks it", async () => {
    const output = `${"line\n".repeat(30)}${D}${A}$ `;
    for (const start of [`${A}$ a\n${C}`, ""]) {
      const { marks } = await show(start + output, 10);
      expect(marks.lastOutput).toEqual({ text: "line\n".repeat(14).trim(), isRunning: false, isCut: true });
    }
  });

  test("are not taken from the alternate screen, and end with a reset", async () => {
    const { marks, write, prompts } = await show(`${run("a", "out\n")}\x1b[?1049h${run("b", "other\n")}\x1b[?1049l`);
    expect([prompts(), marks.lastOutput?.text]).toEqual([["$ a"], "out"]);
    await write("\x1bc");
    expect([prompts(), marks.lastOutput]).toEqual([[], undefined]);
  });
});

describe("the folder of a row", () => {
  test("is the one that was left next", async () => {
    const cd = (from: string) => run("cd x", "") + left(from);
    const { folderOf, write } = await show(
      run("ls", "one\n") + cd("/a") + run("ls", "two\n") + cd("/b") + run("ls", "three\n"),
    );
    expect(["one", "two", "three"].map(folderOf)).toEqual(["/a", "/b", undefined]);
    await write(`\n\n\n\n${run("cd x", "")}${left("/c")}${CLEAR}four\n`);
    expect(["two", "three", "four"].map(folderOf)).toEqual(["/b", "/c", undefined]);
  });

  test.each([
    ["cd app && make", undefined],
    ["make; cd app", "/a"],
  ])("follows the order of `%s`, whenever the change is noticed", async (line, folder) => {
    for (const output of [run(line, "out\n") + left("/a"), run(line, `${left("/a")}out\n`)]) {
      const { folderOf } = await show(run("ls", "before\n") + output);
      expect(["before", "out"].map(folderOf)).toEqual(["/a", folder]);
    }
  });
});

test("marks in any order, among erasing and resizing, stay within the buffer", async () => {
  const pieces = [
    A,
    C,
    D,
    left("/a"),
    CLEAR,
    "\x1b[3J",
    "\x1b[J",
    "\x1b[2A",
    "\x1b[M",
    "\x1b[?1049h",
    "\x1b[?1049l",
    "\x1bc",
  ];
  pieces.push("\n", "\n\n\n", "cd a; ", "漢".repeat(20));
  let seed = 5;
  const random = (below: number) => {
    seed = (seed * 48271) % 0x7fffffff;
    return seed % below;
  };
  const { xterm, marks, write } = await show("", 12);
  for (let round = 0; round < 200; round++) {
    await write(Array.from({ length: 12 }, () => pieces[random(pieces.length)]).join(""));
    xterm.resize(5 + random(40), 2 + random(6));
    expect(marks.promptRows.filter((y) => y < 0 || y > xterm.buffer.normal.length + 12)).toEqual([]);
    expect(marks.lastOutput?.text ?? "").toMatch(/^[cda; 漢\n]*$/);
  }
});
