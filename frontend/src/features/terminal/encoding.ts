/** How the program has asked for its keys: the flags of the kitty keyboard protocol, and xterm's modifyOtherKeys. */
export interface KeyMode {
  flags: number;
  level: number;
}

/** What is needed of a KeyboardEvent. */
export type KeyEvent = Pick<KeyboardEvent, "key" | "code" | "shiftKey" | "altKey" | "ctrlKey" | "metaKey" | "repeat">;

const [DISAMBIGUATE, EVENTS, ALTERNATES, ALL_KEYS, TEXT] = [1, 2, 4, 8, 16];
const [SHIFT, ALT, CTRL, SUPER] = [1, 2, 4, 8];
const [PRESS, REPEAT, RELEASE] = [1, 2, 3];

const ESC = "\x1b";
const CSI = "\x1b[";

const CONTROL_KEYS: Record<string, string> = { Enter: "\r", Tab: "\t", Backspace: "\x7f", Escape: ESC };

/** The keys that keep their old sequences, each with its number and final character. */
const OLD_KEYS: Record<string, [number, string]> = {
  ArrowUp: [1, "A"],
  ArrowDown: [1, "B"],
  ArrowRight: [1, "C"],
  ArrowLeft: [1, "D"],
  Clear: [1, "E"],
  End: [1, "F"],
  Home: [1, "H"],
  Insert: [2, "~"],
  Delete: [3, "~"],
  PageUp: [5, "~"],
  PageDown: [6, "~"],
  F1: [1, "P"],
  F2: [1, "Q"],
  F3: [13, "~"], // its old R would read as a report of the cursor
  F4: [1, "S"],
  ...Object.fromEntries([15, 17, 18, 19, 20, 21, 23, 24].map((number, i) => [`F${i + 5}`, [number, "~"]])),
};

function numbered(first: number, names: string): Record<string, number> {
  return Object.fromEntries(names.split(" ").map((name, i) => [name, first + i]));
}

const KEYPAD = numbered(
  57399,
  "0 1 2 3 4 5 6 7 8 9 . / * - + Enter = , ArrowLeft ArrowRight ArrowUp ArrowDown PageUp PageDown Home End Insert Delete",
);
const NAMED_KEYS = {
  ...numbered(57361, "PrintScreen Pause ContextMenu"),
  ...numbered(57376, "F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24"),
};
const LOCK_KEYS = numbered(57358, "CapsLock ScrollLock NumLock");
const LEFT_MODIFIERS: Record<string, number> = { ...numbered(57441, "Shift Control Alt Meta"), Super: 57444 };
const MODIFIER_BITS: Record<string, number> = { Shift: SHIFT, Alt: ALT, Control: CTRL, Meta: SUPER };
const TO_RIGHT_MODIFIER = 6;

/** The US layout's keys that are not letters: where each is, and what it gives without Shift and with it. */
const US_KEYS: Record<string, string> = {
  ...Object.fromEntries([...")!@#$%^&*("].map((shifted, digit) => [`Digit${digit}`, digit + shifted])),
  Backquote: "`~",
  Minus: "-_",
  Equal: "=+",
  BracketLeft: "[{",
  BracketRight: "]}",
  Backslash: "\\|",
  Semicolon: ";:",
  Quote: "'\"",
  Comma: ",<",
  Period: ".>",
  Slash: "/?",
};

/** What Ctrl makes of the characters that are not letters, as in xterm. */
const WITH_CTRL: Record<string, string> = Object.fromEntries(
  Object.entries({ " @2": 0, "[3": 27, "\\4": 28, "]5": 29, "^~6": 30, "_/7": 31, "?8": 127 }).flatMap(
    ([chars, code]) => [...chars].map((char) => [char, String.fromCharCode(code)]),
  ),
);

export function isCharacter({ key }: KeyEvent): boolean {
  return [...key].length === 1;
}

function modifiersOf({ shiftKey, altKey, ctrlKey, metaKey }: KeyEvent): number {
  return (shiftKey ? SHIFT : 0) | (altKey ? ALT : 0) | (ctrlKey ? CTRL : 0) | (metaKey ? SUPER : 0);
}

function codeOf(char: string): number {
  return char.codePointAt(0) ?? 0;
}

/** What the key in this place gives on the US layout. */
export function usCharacter({ code }: KeyEvent, isShifted: boolean): string | undefined {
  const letter = /^Key([A-Z])$/.exec(code)?.[1];
  return letter ? (isShifted ? letter : letter.toLowerCase()) : US_KEYS[code]?.[Number(isShifted)];
}

/** Ctrl+C must be Ctrl+C on a Russian or Greek layout too, and few programs look at the protocol's base key. */
function characterOf(event: KeyEvent): string {
  const { key, shiftKey } = event;
  const isShortcut = modifiersOf(event) > SHIFT;
  if (!isShortcut) return key;
  if (/[^\P{L}\p{Script=Latin}]/u.test(key)) return usCharacter(event, shiftKey) ?? key;
  const cased = shiftKey ? key.toUpperCase() : key.toLowerCase(); // whatever Caps Lock says
  return cased.length === key.length ? cased : key;
}

/** A page is not told what a key would give without Shift. That is known for letters, and where the layout is like the US one. */
function unshifted(event: KeyEvent): string {
  const char = characterOf(event);
  const isAsInUS = event.shiftKey && char === usCharacter(event, true);
  return (isAsInUS && usCharacter(event, false)) || char.toLowerCase();
}

/** What a key sends to a program that has asked for nothing. For a key that then has no bytes, it is empty. */
export function plainKey(event: KeyEvent): string {
  const { key, shiftKey, ctrlKey, altKey, metaKey } = event;
  const old = OLD_KEYS[key];
  if (metaKey) return "";
  if (old) return sequence(`${old[0]}`, modifiersOf(event), PRESS, "", old[1]);
  if (key === "Enter" && modifiersOf(event) === SHIFT) return "\n"; // a new line to every agent, and Enter to a shell
  if (key === "Tab" && shiftKey) return `${CSI}Z`;
  let plain = CONTROL_KEYS[key] ?? "";
  if (key === "Backspace" && ctrlKey) plain = "\b";
  if (isCharacter(event)) plain = ctrlKey ? withCtrl(characterOf(event)) : characterOf(event);
  return plain && altKey ? ESC + plain : plain;
}

function withCtrl(char: string): string {
  return /^[a-z]$/.test(char) ? String.fromCharCode(codeOf(char) & 0x1f) : (WITH_CTRL[char] ?? "");
}

function sequence(key: string, modifiers: number, type: number, text: string, final: string): string {
  const state = type === PRESS ? `${modifiers ? modifiers + 1 : ""}` : `${modifiers + 1}:${type}`;
  const params = [key, state, text].join(";").replace(/;+$/, "");
  return CSI + (params === "1" ? "" : params) + final;
}

/** The kitty protocol's number for a key, with the alternates if they are wanted, and its final character. */
function kittyName(event: KeyEvent, flags: number): [string, string] | undefined {
  const { key, code } = event;
  const modifier = LEFT_MODIFIERS[key];
  const isModifier = modifier !== undefined || key in LOCK_KEYS;
  if (isModifier && !(flags & ALL_KEYS)) return undefined;
  const side = code.endsWith("Right") ? TO_RIGHT_MODIFIER : 0;
  // Enter and the arrows on the keypad stay themselves unless every key is asked for, since few programs know both.
  const onKeypad = code.startsWith("Numpad") && flags & ALL_KEYS ? KEYPAD[key] : undefined;
  const number = onKeypad ?? (modifier ? modifier + side : (LOCK_KEYS[key] ?? NAMED_KEYS[key]));
  if (number) return [`${number}`, "u"];
  const old = OLD_KEYS[key];
  if (old) return [`${old[0]}`, old[1]];
  const control = CONTROL_KEYS[key];
  if (control) return [`${codeOf(control)}`, "u"];
  if (!isCharacter(event)) return undefined;

  const [char, own, base] = [characterOf(event), unshifted(event), usCharacter(event, false)];
  const alternates = [event.shiftKey && char !== own ? codeOf(char) : "", base && base !== own ? codeOf(base) : ""];
  return [[codeOf(own), ...(flags & ALTERNATES ? alternates : [])].join(":").replace(/:+$/, ""), "u"];
}

/** Enter, Tab and Backspace stay plain, so that `reset` can be typed after a crash. */
function staysPlain(event: KeyEvent, flags: number): boolean {
  return !(flags & ALL_KEYS) && modifiersOf(event) === 0 && ["Enter", "Tab", "Backspace"].includes(event.key);
}

function kittyPress(event: KeyEvent, flags: number): string | undefined {
  const modifiers = modifiersOf(event);
  const isText = isCharacter(event) && modifiers <= SHIFT;
  const name = kittyName(event, flags);
  if (!name || staysPlain(event, flags) || (isText && !(flags & ALL_KEYS))) return undefined;
  const type = event.repeat && flags & EVENTS ? REPEAT : PRESS;
  return sequence(name[0], modifiers, type, isText && flags & TEXT ? `${codeOf(event.key)}` : "", name[1]);
}

/** Level 1 is for what the plain form would lose, and level 2 for every shortcut. Text and Shift+Tab stay plain in both. */
function otherKey(event: KeyEvent, level: number): string | undefined {
  const { key, ctrlKey, shiftKey, metaKey } = event;
  const modifiers = modifiersOf(event);
  const char = isCharacter(event) ? characterOf(event) : CONTROL_KEYS[key];
  if (!char || level === 0) return undefined;
  const isLost = key === "Enter" ? ctrlKey || shiftKey : ctrlKey && (key === "Tab" || !plainKey(event));
  const isEncoded = isLost || metaKey || (level > 1 && modifiers > SHIFT);
  return isEncoded ? `${CSI}27;${modifiers + 1};${codeOf(char)}~` : undefined;
}

/** What a press sends in this mode, unless that is its plain form. */
export function encodePress(event: KeyEvent, { flags, level }: KeyMode): string | undefined {
  return flags & (DISAMBIGUATE | EVENTS | ALL_KEYS) ? kittyPress(event, flags) : otherKey(event, level);
}

/** What a release sends, if anything. It names the key as the press did, though a modifier may have been let go since. */
export function encodeRelease(press: KeyEvent, release: KeyEvent, { flags }: KeyMode): string | undefined {
  const name = flags & EVENTS && !staysPlain(press, flags) ? kittyName(press, flags) : undefined;
  if (!name) return undefined;
  const key = release.shiftKey ? name[0] : name[0].replace(/^(\d+):\d+/, "$1:").replace(/:$/, "");
  // WebKitGTK still counts a modifier as held in its own release.
  const modifiers = modifiersOf(release) & ~(MODIFIER_BITS[press.key] ?? 0);
  return sequence(key, modifiers, RELEASE, "", name[1]);
}
