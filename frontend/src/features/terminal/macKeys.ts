import { chordOf, type KeyPress } from "../../model/window/chord";

/** The keys that move and delete in every text field of macOS, and what does the same in a shell or an agent's prompt. */
const EDITING_KEYS: Record<string, string> = {
  "Alt+Left": "\x1bb",
  "Alt+Right": "\x1bf",
  "Alt+Delete": "\x1bd",
  "Cmd+Left": "\x01",
  "Cmd+Right": "\x05",
  "Cmd+Backspace": "\x15",
  "Cmd+Delete": "\x0b",
};

/** What an editing key sends to a program that has not asked for the keys themselves. */
export function macEditingKey(press: KeyPress): string | undefined {
  return EDITING_KEYS[chordOf(press) ?? ""];
}
