import { expect, test } from "vitest";
import { encodePress, encodeRelease, type KeyEvent, plainKey } from "./encoding";

/** Reads "ctrl+shift+A@KeyA": the modifiers, the key, and its place. */
function key(text: string): KeyEvent {
  const [names = "", code = ""] = text.split("@");
  const has = (name: string) => names.includes(`${name}+`);
  const held = { shiftKey: has("shift"), ctrlKey: has("ctrl"), altKey: has("alt"), metaKey: has("meta") };
  return { key: names.replace(/^(\w+\+)+/, ""), code, repeat: has("repeat"), ...held };
}

test.each([
  [1, "a", undefined],
  [1, "shift+A", undefined],
  [1, "Enter@NumpadEnter", undefined],
  [1, "1@Numpad1", undefined],
  [1, "shift+Shift@ShiftLeft", undefined],
  [1, "Dead", undefined],
  [1, "repeat+Escape", "27u"],
  [1, "ctrl+C@KeyC", "99;5u"], // Caps Lock
  [1, "ctrl+shift+!@Digit1", "49;6u"],
  [1, "ctrl+shift+Z@KeyY", "122;6u"], // a German layout
  [1, "ctrl+ö@Semicolon", "246;5u"],
  [1, "ctrl+с@KeyC", "99;5u"],
  [1, "meta+Backspace", "127;9u"],
  [1, "F1", "P"],
  [1, "ctrl+F3", "13;5~"],
  [1, "F12", "24~"],
  [1, "F13", "57376u"],
  [3, "repeat+ArrowUp", "1;1:2A"],
  [3, "repeat+a", undefined],
  [3, "repeat+Backspace", undefined],
  [4, "Escape", undefined],
  [5, "ctrl+shift+A@KeyA", "97:65;6u"],
  [5, "ctrl+z@KeyY", "122::121;5u"],
  [8, "Enter@NumpadEnter", "57414u"],
  [8, "1@Numpad1", "57400u"],
  [8, "ctrl+Control@ControlRight", "57448;5u"],
  [24, "shift+A@KeyA", "97;2;65u"],
  [24, "alt+a@KeyA", "97;3u"],
  [26, "repeat+😀", "128512;1:2;128512u"],
])("with the kitty flags %d, %s sends %s", (flags, pressed, sent) => {
  expect(encodePress(key(pressed), { flags, level: 0 })).toBe(sent && `\x1b[${sent}`);
});

test.each([
  [1, "Escape", "Escape", undefined],
  [3, "Enter", "Enter", undefined],
  [11, "Enter", "Enter", "13;1:3u"],
  [11, "ctrl+Control", "ctrl+shift+Control", "57442;2:3u"],
  [7, "shift+Enter", "Enter", "13;1:3u"],
  [7, "shift+!@Digit1", "shift+!@Digit1", "49:33;2:3u"],
  [7, "shift+!@Digit1", "1@Digit1", "49;1:3u"],
  [7, "ctrl+с@KeyC", "с@KeyC", "99;1:3u"],
])("with the kitty flags %d, %s that is let go as %s sends %s", (flags, pressed, released, sent) => {
  expect(encodeRelease(key(pressed), key(released), { flags, level: 0 })).toBe(sent && `\x1b[${sent}`);
});

test.each([
  ["ctrl+a", undefined, "5;97"],
  ["alt+Enter", undefined, "3;13"],
  ["ctrl+shift+A", "6;65", "6;65"],
  ["ctrl+1", "5;49", "5;49"],
  ["ctrl+Tab", "5;9", "5;9"],
  ["shift+A", undefined, undefined],
  ["shift+ ", undefined, undefined],
  ["ctrl+ArrowUp", undefined, undefined],
])("with modifyOtherKeys, %s sends %s at level 1 and %s at level 2", (pressed, ...sent) => {
  const got = [1, 2].map((level) => encodePress(key(pressed), { flags: 0, level }));
  expect(got).toEqual(sent.map((params) => params && `\x1b[27;${params}~`));
});

test.each([
  ["ctrl+shift+/@Digit7", "\x1f"], // a German layout
  ["ctrl+C@KeyC", "\x03"],
  ["ctrl+alt+b", "\x1b\x02"],
  ["ctrl+х@BracketLeft", "\x1b"],
  ["ctrl+Enter", "\r"],
  ["shift+Enter", "\n"],
  ["ctrl+.", ""],
  ["shift+Shift", ""],
])("the plain form of %s is %j", (pressed, plain) => {
  expect(plainKey(key(pressed))).toBe(plain);
});
