import type { Terminal } from "@xterm/xterm";
import {
  encodePress,
  encodeRelease,
  isCharacter,
  type KeyEvent,
  type KeyMode,
  plainKey,
  usCharacter,
} from "./encoding";
import { macEditingKey } from "./macKeys";

/** Sends a key's encoded form. Whatever looks at the key or keeps it on the way has the plain form, which may be empty. */
export type SendKey = (plain: string, encoded: string) => void;

const MODIFY_OTHER_KEYS = 4;

/**
 * Turns keys into bytes wherever xterm.js would not do it right.
 *
 * Its own kitty protocol stays off. That one scrolls and ends a selection at each release, sends the releases of keys
 * that Heed used, makes sequences of the keypad's digits, and loses Shift+PageUp and a Russian layout's Ctrl+C.
 */
export function connectKeys(xterm: Terminal, mac: boolean, send: SendKey): void {
  const mode = followMode(xterm);
  /** The presses that were the program's, by the key's place. */
  const down = new Map<string, KeyEvent>();

  /** Reports whether the key is dealt with. */
  function press(event: KeyboardEvent): boolean {
    const key = forProgram(event, mac, xterm.options.macOptionIsMeta === true);
    if (!key) return false;
    const editing = mac && !mode.flags ? macEditingKey(key) : undefined;
    if (editing) {
      send(editing, editing);
      return true;
    }
    down.set(event.code, key);
    const plain = plainKey(key);
    const encoded = encodePress(key, mode) ?? (isMissed(key) ? plain : undefined);
    if (encoded) send(plain, encoded);
    return encoded !== undefined;
  }

  function release(event: KeyboardEvent): void {
    const pressed = down.get(event.code);
    down.delete(event.code);
    const encoded = pressed && encodeRelease(pressed, event, mode);
    if (encoded) send("", encoded);
  }

  xterm.attachCustomKeyEventHandler((event) => {
    if (event.type === "keyup") release(event);
    if (event.type !== "keydown" || event.isComposing) return true;
    down.delete(event.code);
    if (!press(event)) return true;
    event.preventDefault();
    event.stopPropagation();
    return false;
  });
}

/** The daemon keeps the protocol's stacks, and tells a view only each new value. An older daemon tells nothing. */
function followMode({ parser }: Terminal): KeyMode {
  const mode = { flags: 0, level: 0 };
  parser.registerCsiHandler({ prefix: "=", final: "u" }, ([flags]) => {
    mode.flags = Number(flags);
    return true;
  });
  parser.registerCsiHandler({ prefix: ">", final: "m" }, ([option, level]) => {
    if (option === MODIFY_OTHER_KEYS) mode.level = Number(level ?? 0);
    return true;
  });
  parser.registerEscHandler({ final: "c" }, () => {
    Object.assign(mode, { flags: 0, level: 0 });
    return false;
  });
  return mode;
}

/** The key as a program should see it, unless it scrolls, pastes, or belongs to the menu bar of macOS. */
function forProgram(event: KeyboardEvent, mac: boolean, optionIsMeta: boolean): KeyEvent | undefined {
  const { code, shiftKey, ctrlKey, altKey, metaKey, repeat } = event;
  // WebKitGTK has no name for the key that X calls Shift+Tab.
  const key = event.key === "Unidentified" && code === "Tab" ? code : event.key;
  const seen = { key, code, shiftKey, ctrlKey, altKey, metaKey, repeat };
  const onlyShift = shiftKey && !ctrlKey && !altKey && !metaKey;
  if (onlyShift && ["PageUp", "PageDown", "Insert"].includes(key)) return undefined;
  if (!mac || !(isCharacter(seen) || key === "Dead")) return seen;
  if (metaKey) return undefined;
  if (!altKey) return seen;
  // Option has already made another character of the key.
  return optionIsMeta || ctrlKey ? { ...seen, key: usCharacter(seen, shiftKey) ?? key } : { ...seen, altKey: false };
}

/** xterm.js has no Shift+Enter, knows Ctrl's keys by their place on the US layout, and leaves the rest to GTK's emoji picker. */
function isMissed(key: KeyEvent): boolean {
  if (isCharacter(key)) return key.ctrlKey && !key.metaKey;
  return plainKey(key) === "\n";
}
