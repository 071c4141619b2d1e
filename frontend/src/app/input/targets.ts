/** A key or click that comes again this soon after Heed used it is a double tap, and not meant for a program. */
export const DOUBLE_TAP_MS = 350;

/** The terminal whose screen or input field an event is aimed at. */
export function terminalAt(target: EventTarget | null): string | undefined {
  return target instanceof Element ? target.closest<HTMLElement>(".terminal-view")?.dataset.view : undefined;
}

/** One of the page's own, and not a terminal's. */
export function isTextField(target: EventTarget | null): boolean {
  const field = target instanceof Element ? (target.shadowRoot?.activeElement ?? target) : undefined;
  return field?.matches("input:not([type=checkbox]), textarea") === true && !terminalAt(target);
}

/** Keeps an event from everything that listens after this. */
export function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
