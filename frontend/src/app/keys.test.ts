import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { chordOf, parseChord } from "../model/window/chord";
import { type Bindable, defaultKey, Keymap } from "../model/window/keymap";
import { table } from "./commands";

const commands: Record<string, Bindable> = table;

const press = (key: string, code: string, held = "") => ({
  key,
  code,
  ctrlKey: held.includes("ctrl"),
  shiftKey: held.includes("shift"),
  altKey: held.includes("alt"),
  metaKey: held.includes("cmd"),
});

describe("a key press", () => {
  test.each([
    ["US", press("T", "KeyT", "ctrl shift"), "Ctrl+Shift+T"],
    ["Dvorak", press("T", "KeyK", "ctrl shift"), "Ctrl+Shift+T"],
    ["Russian", press("Е", "KeyT", "ctrl shift"), "Ctrl+Shift+T"],
    ["French digits", press("&", "Digit1", "alt"), "Alt+1"],
    ["French sixth key, which types a minus", press("-", "Digit6", "ctrl"), "Ctrl+6"],
    ["German plus", press("+", "BracketRight", "ctrl"), "Ctrl+="],
    ["US plus", press("+", "Equal", "ctrl shift"), "Ctrl+="],
    ["shifted bracket", press("}", "BracketRight", "cmd shift"), "Cmd+Shift+]"],
    ["macOS Option", press("†", "KeyT", "cmd alt"), "Cmd+Alt+T"],
    ["arrow", press("ArrowLeft", "ArrowLeft", "alt shift"), "Alt+Shift+Left"],
    ["modifier alone", press("Control", "ControlLeft", "ctrl"), undefined],
  ])("is named on %s", (_, event, chord) => expect(chordOf(event)).toBe(chord));
});

test.each([
  ["shift + CTRL + t", "Ctrl+Shift+T"],
  ["super+pagedown", "Cmd+PageDown"],
  ["f5", "F5"],
  ["Ctrl+,", "Ctrl+,"],
  ["Hyper+T", undefined],
  ["Ctrl+", undefined],
  ["Ctrl+Banana", undefined],
])("the written key %s reads as %s", (text, chord) => expect(parseChord(text)).toBe(chord));

describe.each([false, true])("the defaults (macOS: %s)", (mac) => {
  const keymap = new Keymap(commands, {}, mac);

  test("are all valid and never collide", () => {
    expect([...keymap.faults]).toEqual([]);
    expect(Object.entries(commands).filter(([id, { key }]) => key && !keymap.keyOf(id))).toEqual([]);
  });

  test("leave shells and agents their keys", () => {
    const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].flatMap((letter) => [`Ctrl+${letter}`, `Alt+${letter}`]);
    const others =
      "Ctrl+Shift+- Ctrl+Shift+2 Ctrl+6 Ctrl+Shift+6 Ctrl+Left Alt+Left Shift+Tab Shift+Enter Alt+Enter Alt+.";
    expect([...letters, ...others.split(" ")].filter((chord) => keymap.commandFor(chord))).toEqual([]);
  });
});

describe("the user's keys", () => {
  const keymapWith = (keys: Record<string, string>) => new Keymap(commands, keys, false);

  test("replace or remove the default", () => {
    const keymap = keymapWith({ "tab.new": "F7", "tab.close": "" });
    expect(["F7", "Ctrl+Shift+T", "Ctrl+Shift+W"].map((key) => keymap.commandFor(key))).toEqual([
      "tab.new",
      undefined,
      undefined,
    ]);
    expect([...keymap.faults]).toEqual([]);
  });

  test("win over a default, and the loser is reported", () => {
    const keymap = keymapWith({ "edit.find": "Ctrl+Shift+T" });
    expect(keymap.commandFor("Ctrl+Shift+T")).toBe("edit.find");
    expect([...keymap.faults]).toEqual([["tab.new", "Ctrl+Shift+T is taken by “Find”."]]);
  });

  test("that cannot work are reported, and the default stays", () => {
    const keymap = keymapWith({ "tab.new": "Ctrl+Banana", "tab.close": "W", "tab.nwe": "F7" });
    expect([...keymap.faults.values()]).toEqual([
      "“Ctrl+Banana” is not a key.",
      "W is needed for typing.",
      "There is no command “tab.nwe”.",
    ]);
    expect(keymap.keyOf("tab.new")).toBe("Ctrl+Shift+T");
  });
});

test("docs/keys.md lists every command with its default keys", () => {
  const cell = (key: string | undefined) => (key ? ` \`${key}\` ` : " ");
  const rows = Object.entries(commands).map(([id, command]) => {
    return `| ${command.title} |${cell(defaultKey(command, false))}|${cell(defaultKey(command, true))}| \`${id}\` |`;
  });
  const page = readFileSync(new URL("../../../docs/keys.md", import.meta.url), "utf8");
  expect(page.split("\n").filter((line) => /^\|.*`\w+\.\w+` \|$/.test(line))).toEqual(rows);
});

test("the menu bar of macOS names only commands that exist", () => {
  const menu = readFileSync(new URL("../../../app/menu_darwin.go", import.meta.url), "utf8");
  const named = [...menu.matchAll(/\bitem\(.*, (.*)\)/g)].map(([, id = ""]) => JSON.parse(id) as string);
  expect(named).toContain("tab.new");
  expect(named.filter((id) => !(id in commands))).toEqual([]);
});
