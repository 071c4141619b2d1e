import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import quoted from "./testdata/quoted.json";
import { clipboardWrite, shellQuote, withoutControls } from "./text";

test.each(["sh", "bash", "zsh", "fish"])(
  "%s reads quoted paths back as they were",
  (shell) => {
    const home = mkdtempSync(join(tmpdir(), "heed"));
    onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
    const paths = ["/plain/a.txt", "/a b", "/it's", "/$(id) `id` $HOME", "/back\\\\slash\\", '/"*?~!#;&', "/漢字"];
    const line = `printf '%s\\n' ${paths.map(shellQuote).join(" ")}`;
    const printed = execFileSync(shell, ["-c", line], { env: { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8" } });
    expect(String(printed).trimEnd().split("\n")).toEqual(paths);
  },
  30_000,
);

test.each(Object.entries(quoted))("%j is quoted as the daemon quotes it", (word, expected) => {
  expect(shellQuote(word)).toBe(expected);
});

test("a paste keeps tabs and line ends, and no other control character", () => {
  expect(withoutControls("a\tb\r\nc\x1b[201~\x03\x9b\x7f👩‍💻")).toBe("a\tb\r\nc[201~👩‍💻");
});

test.each([
  ["c;Y2Fmw6k=", "café"],
  [";aGk=", "hi"],
  ["c;?", undefined],
  ["c;=a=", undefined],
])("OSC 52 %s writes %s", (body, text) => expect(clipboardWrite(body)).toBe(text));
