import type { Terminal } from "@xterm/xterm";

/** The key code of a key that an input method took. */
const TAKEN_BY_INPUT_METHOD = 229;

/** On macOS, the key that ends a composition comes after that end, and only its code tells. */
export function isTakenByInputMethod({ isComposing, keyCode }: KeyboardEvent): boolean {
  return isComposing || keyCode === TAKEN_BY_INPUT_METHOD;
}

/**
 * Sends what dead keys and input methods commit, once and in order with other keys.
 *
 * xterm.js would read it from its text area on a timer, and so repeats or drops text when keys
 * come faster than timers run. Here the text area is kept empty between compositions, which
 * leaves xterm.js nothing to send; it still shows the text that is being composed.
 */
export function connectComposition(xterm: Terminal, around: HTMLElement): void {
  let keyWasTaken = false;
  const listen = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    handle: (event: HTMLElementEventMap[Type]) => void,
  ) => around.addEventListener(type, handle, { capture: true });
  const commit = (text: string | null) => {
    if (text) xterm.input(text);
    if (xterm.textarea) xterm.textarea.value = "";
  };

  listen("keydown", (event) => {
    keyWasTaken = isTakenByInputMethod(event);
    if (keyWasTaken) event.stopPropagation();
  });
  listen("compositionend", (event) => commit(event.data));
  listen("input", (event) => {
    if (!(event instanceof InputEvent) || event.isComposing || /Composition/.test(event.inputType)) return;
    if (keyWasTaken) event.stopPropagation();
    commit(keyWasTaken ? event.data : null);
  });
}
