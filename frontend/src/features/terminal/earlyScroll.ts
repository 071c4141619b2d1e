import type { ViewHandle } from "./handle";

const PAGE_WAYS: Record<string, number> = { PageUp: -1, PageDown: 1 };

/** Takes the wheel and the page keys while a view waits for its rows, since xterm.js drops a scroll that has nowhere to go. */
export function takeEarlyScrolls({ xterm, element, history }: ViewHandle, scroll: (rows: number) => void): void {
  const take = (event: KeyboardEvent | WheelEvent, rows: number) => {
    const hasModifier = event.ctrlKey || event.altKey || event.metaKey;
    if (hasModifier || history.isWhole.peek() || xterm.buffer.active.type !== "normal") return;
    event.preventDefault();
    event.stopPropagation();
    scroll(rows);
  };
  const onKey = (event: KeyboardEvent) => {
    const way = event.shiftKey && PAGE_WAYS[event.key];
    if (way) take(event, way * (xterm.rows - 1));
  };
  const onWheel = (event: WheelEvent) => {
    if (history.isWhole.peek() || xterm.modes.mouseTrackingMode !== "none") return;
    take(event, (event.deltaY * xterm.rows) / element.clientHeight);
  };
  element.addEventListener("keydown", onKey, { capture: true });
  element.addEventListener("wheel", onWheel, { capture: true, passive: false });
}
