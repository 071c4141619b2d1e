import { useLayoutEffect } from "preact/hooks";
import type { FocusTarget } from "../model/window/focus";
import { useWindow } from "./context";

/** Takes the keyboard when the target is wanted, and no dialog is in the way. */
export function useFocusRequest(target: FocusTarget, take: () => void): void {
  const { focus, overlays } = useWindow();
  const wanted = focus.isWanted(target) && !overlays.current.value;
  useLayoutEffect(() => {
    if (!wanted) return;
    // After the rest of this render, in which a dialog may still be closing.
    queueMicrotask(() => {
      if (!focus.isWanted(target)) return;
      focus.request(undefined);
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
