import type { Moved } from "../../model/actions/panes";
import type { WindowState } from "../../model/window/state";
import { followDrag } from "./follow";
import { type Point, type Target, targetAt } from "./targets";

/** The list scrolls while the pointer is this near one of its ends, in pixels, and faster the nearer it is. */
const EDGE = 36;
const PIXELS_PER_MS = 0.7;
/** A frame that comes late must not make the list jump. */
const LONGEST_FRAME_MS = 50;

/** From -1 to 1: how fast the list scrolls with the pointer there. */
function pull(list: Element, { clientX, clientY }: Point, isAcross: boolean): number {
  const { left, right, top, bottom } = list.getBoundingClientRect();
  if (isAcross ? clientY > bottom : clientX > right) return 0;
  const [at, start, end] = isAcross ? [clientX, left, right] : [clientY, top, bottom];
  const depth = (distance: number) => Math.min(Math.max(1 - distance / EDGE, 0), 1);
  return depth(end - at) - depth(at - start);
}

/** Carries a tab or a pane with the pointer, to another place in the list or beside a pane. */
export function carry(win: WindowState, moved: Moved, source: HTMLElement, start: PointerEvent): void {
  const label = document.createElement("div");
  label.className = "drag-label clip";
  label.textContent = source.querySelector(".tab-title, h2")?.textContent ?? "";
  let pointer: Point = start;
  let target: Target | undefined;
  let frame = 0;

  const mark = (next: Target | undefined) => {
    target?.element.removeAttribute("data-drop");
    target?.element.removeAttribute("data-refusal");
    target = next;
    next?.element.setAttribute("data-drop", next.mark);
    if (next?.refusal) next.element.setAttribute("data-refusal", next.refusal);
  };
  const scroll = (since: number) => {
    const list = document.querySelector("nav.tabs .groups");
    const isAcross = Boolean(list?.closest(".strip"));
    const speed = list ? pull(list, pointer, isAcross) * PIXELS_PER_MS : 0;
    frame = 0;
    if (speed === 0) return;
    frame = requestAnimationFrame(() => {
      const now = performance.now();
      const step = Math.sign(speed) * Math.ceil(Math.abs(speed) * Math.min(now - since, LONGEST_FRAME_MS));
      list?.scrollBy(isAcross ? step : 0, isAcross ? 0 : step);
      mark(targetAt(win, moved, pointer));
      scroll(now);
    });
  };

  followDrag(start, "carry", {
    move(event) {
      pointer = event;
      source.toggleAttribute("data-dragged", true);
      if (!label.isConnected) document.body.append(label);
      label.style.translate = `${event.clientX}px ${event.clientY}px`;
      mark(targetAt(win, moved, pointer));
      if (!frame) scroll(performance.now());
    },
    end(isDropped) {
      cancelAnimationFrame(frame);
      label.remove();
      source.removeAttribute("data-dragged");
      mark(undefined);
      // The panes may have changed since the pointer last moved.
      if (isDropped) void targetAt(win, moved, pointer)?.drop();
    },
  });
}
