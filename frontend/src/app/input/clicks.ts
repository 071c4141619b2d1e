import { MIDDLE } from "../../features/terminal/mouse";
import type { Gate } from "../../model/window/input/gate";
import type { NativeDialogs } from "./dialogs";
import { isTextField, swallow } from "./targets";

const CONTROLS = "button, input, textarea, select, label, a";

function controlAt({ target }: MouseEvent): Element | null {
  return target instanceof Element ? (target.closest(".terminal-view") ?? target.closest(CONTROLS)) : null;
}

/** Wherever the middle button is released, WebKitGTK pastes into what has the keyboard. A terminal would get the clipboard. */
function pasteOnlyInFields(event: MouseEvent): void {
  if (event.button === MIDDLE && !isTextField(event.target)) event.preventDefault();
}

/**
 * A double click belongs to what its first click hit. That may be gone by the second, as a closed tab or a menu
 * is, and what has come under the pointer, be it the next tab's X or a program, was not aimed at.
 */
export function listenForClicks(gate: Gate, dialogs: NativeDialogs): void {
  let aimedAt: Element | null = null;
  let stray = false;
  const onMouseDown = (event: MouseEvent) => {
    gate.attended();
    if (event.detail <= 1) aimedAt = controlAt(event);
    stray = controlAt(event) !== aimedAt || dialogs.mayEcho(event);
  };
  window.addEventListener("mousedown", onMouseDown, { capture: true });
  window.addEventListener("mouseup", pasteOnlyInFields, { capture: true });
  for (const type of ["mousedown", "mouseup", "click", "auxclick", "dblclick"] as const) {
    // A click with no count comes from the keyboard.
    window.addEventListener(type, (event) => stray && event.detail > 0 && swallow(event), { capture: true });
  }
}
