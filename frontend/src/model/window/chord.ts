/** A chord is written as its modifiers in this order, then its key: "Ctrl+Shift+T". */
const MODIFIERS = ["Ctrl", "Cmd", "Alt", "Shift"] as const;

/** Keys that are named by their place, since Shift changes what they type. */
const PUNCTUATION: Record<string, string> = {
  Backquote: "`",
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
  Slash: "/",
};
const SYMBOLS = Object.values(PUNCTUATION);
const NAMED = "Enter Tab Space Escape Backspace Delete Insert Home End PageUp PageDown Left Right Up Down".split(" ");
const ALIASES: Record<string, string> = { control: "ctrl", super: "cmd", meta: "cmd", option: "alt", esc: "escape" };

/** What a chord is read from: the same fields as a browser's keyboard event has. */
export interface KeyPress {
  key: string;
  code: string;
  ctrlKey: boolean;
  metaKey: boolean;
  altKey: boolean;
  shiftKey: boolean;
}

function keyNamed(name: string): string | undefined {
  if (/^([a-z0-9]|f[1-9]|f1\d|f2[0-4])$/i.test(name) || SYMBOLS.includes(name)) return name.toUpperCase();
  return NAMED.find((key) => key.toLowerCase() === name.toLowerCase());
}

/** Letters follow the layout, so Dvorak works. A layout with no Latin letters falls back on the key's place. */
function keyOf({ key, code }: KeyPress): string | undefined {
  const digit = /^Digit(\d)$/.exec(code)?.[1];
  if (digit) return digit;
  if (key === "+") return "=";
  return keyNamed(key.replace(/^Arrow/, "")) ?? PUNCTUATION[code] ?? keyNamed(code.replace(/^Key/, ""));
}

/** Undefined for a modifier alone, and for keys that cannot be bound. */
export function chordOf(press: KeyPress): string | undefined {
  const held = {
    Ctrl: press.ctrlKey,
    Cmd: press.metaKey,
    Alt: press.altKey,
    Shift: press.shiftKey && press.key !== "+",
  };
  const key = keyOf(press);
  return key && [...MODIFIERS.filter((modifier) => held[modifier]), key].join("+");
}

/** Reads a chord as people write it, in any order and case. */
export function parseChord(text: string): string | undefined {
  const parts = text.split("+").map((part) => part.trim().toLowerCase());
  const names = parts.map((part) => (Object.hasOwn(ALIASES, part) ? ALIASES[part] : part));
  const key = keyNamed(names.pop() ?? "");
  const modifiers = MODIFIERS.filter((modifier) => names.includes(modifier.toLowerCase()));
  return key && modifiers.length === names.length ? [...modifiers, key].join("+") : undefined;
}

/** Whether binding the chord would take away ordinary typing or editing. */
export function isTyping(chord: string): boolean {
  return !/^(Ctrl|Cmd|Alt)\+|F\d+$|^Shift\+(Insert|Delete|PageUp|PageDown|Home|End)$/.test(chord);
}

/** Whether a terminal needs the chord to interrupt, end, suspend or quit a program. */
export function isJobControl(chord: string): boolean {
  return /^Ctrl\+[CDZ\\]$/.test(chord);
}

/** Whether the chord types a control character, which programs give meanings of their own. */
export function isControlCharacter(chord: string): boolean {
  return /^Ctrl\+[A-Z[\]\\]$/.test(chord);
}
