import { options } from "preact";
import type { WindowState } from "../model/window/state";

/** The events that agents cause just by working. */
const ROUTINE = ["terminal", "activity", "notify"];

/**
 * Puts off drawing what agents do while the window is hidden. The state, and so the count in the title, stays current.
 * Anything else is drawn at once, since the right pane must have the keyboard before the window comes back.
 */
export function restWhileHidden({ hosts, visible, selection, focus }: WindowState): void {
  let isRoutine = false;
  let putOff: (() => void) | undefined;
  options.debounceRendering = (draw) => {
    if (isRoutine && !visible.peek()) putOff = draw;
    else queueMicrotask(draw);
  };
  const catchUp = () => {
    isRoutine = false;
    if (putOff) queueMicrotask(putOff);
    putOff = undefined;
  };
  hosts.listen(({ type }) => {
    if (ROUTINE.includes(type)) isRoutine = true;
    else catchUp();
  });
  for (const signal of [visible, selection.activeId, focus.wanted]) signal.subscribe(catchUp);
}
