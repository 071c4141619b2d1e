// biome-ignore-all lint/suspicious/noControlCharactersInRegex: this file is about control characters

/** Turning focus reports on makes a terminal send these, with no key pressed. */
const FOCUS_REPORT = /^\x1b\[[IO]$/;
const MOUSE_REPORT = /^\x1b\[(<[\d;]+[mM]$|M)/;
/** An arrow or function key, Alt with a key, or the marks around a paste. */
const SEQUENCE = /\x1b(\[[\d;]*.|O.|.)?/gu;
/** Enter or a control key, any of which may tell a program to end. Tab and Backspace only edit. */
const COMMANDING = /[\x00-\x07\x0b-\x1a\x1c-\x1f]$/;

export function isFocusReport(keys: string): boolean {
  return FOCUS_REPORT.test(keys);
}

export function isMouseReport(keys: string): boolean {
  return MOUSE_REPORT.test(keys);
}

export function isCommanding(keys: string): boolean {
  return COMMANDING.test(keys);
}

/** Whether keys only write or erase text. */
export function isText(keys: string): boolean {
  return !isCommanding(keys) && (keys === "\x7f" || textOf(keys) !== "");
}

/** The text that keys would leave in a text field. */
export function textOf(keys: string): string {
  const text: string[] = [];
  for (const char of keys.replace(SEQUENCE, "")) {
    if (char === "\x7f") text.pop();
    else if (char === "\r" || char === "\n") text.push("\n");
    else if (char >= " ") text.push(char);
  }
  return text.join("");
}
