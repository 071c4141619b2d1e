import type { Terminal } from "@xterm/xterm";
import { isTakenByInputMethod } from "./composition";

const HANGUL = /^\p{Script=Hangul}$/u;
/** A dead key and a key that does not combine with it come as one key, such as "~/". */
const TWO_CHARACTERS = /^[^A-Z].$/u;

/**
 * Takes text in the orders in which the web view of macOS gives it. It must listen before connectComposition.
 *
 * An input method's text comes before its key, or after it, or both. Korean has no composition events at all: each key
 * inserts a letter or replaces the last syllable, so that one is shown at the cursor and sent when it can no longer change.
 */
export function connectMacInput(xterm: Terminal, around: HTMLElement): void {
  let syllable = "";
  /** An input method that is interrupted replaces its last syllable once more. */
  let lastSent = "";
  /** Text that has been sent, and that the same press may bring again: as a key, or as input. */
  let again: { keydown?: string; input?: string } = {};
  const listen = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    handle: (event: HTMLElementEventMap[Type]) => void,
  ) => around.addEventListener(type, handle, { capture: true });

  const hold = (text: string) => {
    syllable = text;
    showAtCursor(xterm, text);
  };
  const send = (text: string) => {
    if (!text) return;
    lastSent = text;
    xterm.input(text);
  };
  const empty = () => {
    if (xterm.textarea) xterm.textarea.value = "";
  };
  const finish = () => {
    if (!syllable) return;
    send(syllable);
    hold("");
    empty();
  };

  const insert = (text: string) => {
    if (HANGUL.test(text)) {
      send(syllable);
      return hold(text);
    }
    if (syllable) again = { keydown: text };
    finish();
    send(text);
    empty();
  };

  listen("input", (event) => {
    if (!(event instanceof InputEvent) || event.isComposing || /Composition/.test(event.inputType)) return;
    event.stopImmediatePropagation();
    const text = event.data?.replaceAll("\u00a0", " ") ?? "";
    const isInsertion = event.inputType === "insertText";
    const sent = isInsertion ? again.input : lastSent;
    again = {};
    if (syllable && !isInsertion) hold(text);
    else if (text === sent) empty();
    else insert(text);
  });

  listen("keydown", (event) => {
    if (event.key === "Shift") return;
    const isSent = event.key === again.keydown;
    again = {};
    if (isSent) event.preventDefault();
    if (isSent || TWO_CHARACTERS.test(event.key)) return event.stopImmediatePropagation();
    if (isTakenByInputMethod(event)) return sendDeadKeyAsMeta(xterm, event);
    finish();
    again = { input: event.key };
  });
  listen("keypress", (event) => TWO_CHARACTERS.test(event.key) && event.stopImmediatePropagation());
  listen("keyup", () => (again = {}));
  for (const type of ["compositionstart", "mousedown", "blur"] as const) listen(type, finish);
  xterm.onCursorMove(() => syllable && queueMicrotask(() => showAtCursor(xterm, syllable)));
}

/** Option+E and its like have begun an accent before the page hears of them. Emptying the text area drops it. */
function sendDeadKeyAsMeta(xterm: Terminal, { key, code, altKey, shiftKey }: KeyboardEvent): void {
  const letter = /^Key(.)$/.exec(code)?.[1];
  if (key !== "Dead" || !altKey || !letter || !xterm.options.macOptionIsMeta || !xterm.textarea) return;
  xterm.textarea.value = "";
  xterm.input(`\x1b${shiftKey ? letter : letter.toLowerCase()}`);
}

/** Uses xterm.js's own box for a composition. It keeps its text area at the cursor. */
function showAtCursor({ element, textarea, options }: Terminal, text: string): void {
  const box = element?.querySelector<HTMLElement>(".composition-view");
  if (!box || !textarea) return;
  const { left, top, height, lineHeight } = textarea.style;
  const { fontFamily, fontSize } = options;
  Object.assign(box.style, { left, top, height, lineHeight, fontFamily, fontSize: `${fontSize}px` });
  box.textContent = text;
  box.classList.toggle("active", text !== "");
}
