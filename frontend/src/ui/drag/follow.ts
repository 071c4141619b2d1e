/** A click may wobble this far and still be a click. */
const THRESHOLD = 5;

export interface Drag {
  move(event: PointerEvent): void;
  /** Called once if the pointer has moved, and not for a click. */
  end(isDropped: boolean): void;
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** The repeats and the release of the Esc that cancelled a drag are not a program's either. */
function swallowUntilReleased(key: string): void {
  const held = new AbortController();
  const options = { capture: true, signal: held.signal };
  const listen = (event: KeyboardEvent) => {
    if (event.key !== key) return;
    swallow(event);
    if (event.type === "keyup") held.abort();
  };
  window.addEventListener("keydown", listen, options);
  window.addEventListener("keyup", listen, options);
  window.addEventListener("blur", () => held.abort(), { signal: held.signal });
}

/**
 * Follows the pointer from a press to its release, since the window keeps native drag and drop for files. Esc cancels.
 * Once it is a drag, nothing else hears of the mouse: no program gets a report, and the release is no click.
 */
export function followDrag(start: PointerEvent, cursor: string, drag: Drag, threshold = THRESHOLD): void {
  if (start.button !== 0) return;
  const pressed = new AbortController();
  const options = { capture: true, signal: pressed.signal };
  const page = document.documentElement;
  let phase: "pressed" | "moving" | "over" = "pressed";

  const finish = (isDropped: boolean) => {
    if (phase !== "moving") return;
    phase = "over";
    delete page.dataset.dragging;
    drag.end(isDropped);
  };
  const abandon = () => {
    finish(false);
    pressed.abort();
  };
  const move = (event: PointerEvent) => {
    if (event.buttons === 0) return abandon(); // the release went elsewhere
    if (phase === "pressed" && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) >= threshold) {
      phase = "moving";
      page.dataset.dragging = cursor;
    }
    if (phase === "moving") drag.move(event);
  };
  const release = (event: PointerEvent) => {
    if (phase === "pressed") return pressed.abort();
    event.stopImmediatePropagation();
    finish(true);
    setTimeout(() => pressed.abort()); // after the mouseup and the click that follow
  };
  const cancel = (event: KeyboardEvent) => {
    if (event.key !== "Escape" || phase === "over") return;
    swallow(event);
    swallowUntilReleased(event.key);
    finish(false);
    phase = "over";
  };

  window.addEventListener("pointermove", move, options);
  window.addEventListener("pointerup", release, options);
  window.addEventListener("pointercancel", abandon, options);
  window.addEventListener("pointerdown", abandon, options);
  window.addEventListener("blur", () => finish(false), { signal: pressed.signal });
  window.addEventListener("keydown", cancel, options);
  for (const type of ["mousemove", "mousedown", "mouseup", "click", "auxclick", "contextmenu"]) {
    window.addEventListener(type, (event) => phase !== "pressed" && swallow(event), options);
  }
}
