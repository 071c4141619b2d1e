import type { ViewHandle } from "./handle";

export const [LEFT, MIDDLE, RIGHT] = [0, 1, 2];

/** Whether a click with this button held is the program's. Shift keeps any click for Heed. */
export function programHasMouse({ xterm }: ViewHandle, event: MouseEvent): boolean {
  return xterm.modes.mouseTrackingMode !== "none" && !event.shiftKey;
}

export function opensLink(mac: boolean, event: MouseEvent): boolean {
  return event.button === LEFT && (mac ? event.metaKey : event.ctrlKey);
}

/** Gives each click to Heed or to a program that asked for the mouse, and never to both. Call it once the view is open. */
export function shareMouse(mac: boolean, view: ViewHandle): void {
  const { xterm, element } = view;
  const isForHeed = (event: MouseEvent) =>
    !element.contains(document.activeElement) || // it brings the keyboard here
    (opensLink(mac, event) && view.linkTarget.peek() !== "") ||
    (event.button === RIGHT && event.shiftKey);

  // xterm.js follows links on this element, and reports clicks from the one around it.
  element.querySelector<HTMLElement>(".xterm-screen")?.addEventListener("mousedown", (event) => {
    const selects = event.button === LEFT && event.shiftKey;
    if (xterm.modes.mouseTrackingMode === "none" || selects || !isForHeed(event)) return;
    event.preventDefault();
    event.stopPropagation();
    xterm.focus();
  });
}
