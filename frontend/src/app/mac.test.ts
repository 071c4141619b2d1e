import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Keymap } from "../model/window/keymap";
import { table } from "./commands";

test("the default keys leave macOS, its menus and its text fields their own", () => {
  const system = "Cmd+Tab Cmd+Space Cmd+` Cmd+Shift+3 Cmd+Shift+4 Cmd+Shift+5 Cmd+Shift+Q Cmd+Alt+D Cmd+Shift+/";
  const withControl = "Ctrl+Cmd+Q Ctrl+Cmd+F Ctrl+Cmd+D Ctrl+Cmd+Space Ctrl+Left Ctrl+Right Ctrl+Up Ctrl+Down";
  const menus = "Cmd+Q Cmd+H Cmd+Alt+H Cmd+M Cmd+X Cmd+Z Cmd+Shift+Z";
  const editing = "Cmd+Left Cmd+Right Cmd+Backspace Cmd+Delete Alt+Left Alt+Right Alt+Backspace Alt+Delete";
  const keymap = new Keymap(table, {}, true);
  const chords = [system, withControl, menus, editing].flatMap((list) => list.split(" "));
  expect(chords.flatMap((chord) => keymap.commandFor(chord) ?? [])).toEqual([]);
});

test("each item of the menu bar names a command", () => {
  const source = readFileSync(new URL("../../../app/menu_darwin.go", import.meta.url), "utf8");
  const ids = [...source.matchAll(/\bitem\(".*", "(.*)"\)/g)].map(([, id]) => id);
  expect(ids).toContain("tab.new");
  expect(Object.keys(table)).toEqual(expect.arrayContaining(ids));
});
