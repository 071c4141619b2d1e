import { useLayoutEffect } from "preact/hooks";
import { useHeed } from "../app/heed";

/** Takes the keyboard when the store wants it under this name, and no dialog is in the way. */
export function useKeyboardRequest(name: string, take: () => void): void {
  const { store, overlays } = useHeed();
  const wanted = store.keyboardWanted.value === name && !overlays.current.value;
  useLayoutEffect(() => {
    if (!wanted) return;
    // After the rest of this render, in which a dialog may still be closing.
    queueMicrotask(() => {
      if (store.keyboardWanted.value !== name) return;
      store.keyboardWanted.value = "";
      take();
    });
  });
}

/** Where an arrow, Home or End key goes in a list, or undefined for any other key. */
export function stepInList(event: KeyboardEvent, index: number, length: number): number | undefined {
  const inText = event.target instanceof HTMLInputElement;
  const steps: Record<string, number> = {
    ArrowDown: (index + 1) % length,
    ArrowUp: (Math.max(index, 0) + length - 1) % length,
    ...(inText ? {} : { Home: 0, End: length - 1 }),
  };
  const next = length > 0 ? steps[event.key] : undefined;
  if (next !== undefined) event.preventDefault();
  return next;
}

/** Moves the keyboard among the matching controls inside the event's element. */
export function moveFocus(event: KeyboardEvent, selector: string): void {
  const controls = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(selector)];
  const next = stepInList(event, controls.indexOf(document.activeElement as HTMLElement), controls.length);
  if (next !== undefined) controls[next]?.focus();
}
