import type { Terminal } from "../types";
import type { Focus } from "../window/focus";
import { PATIENCE_MS } from "../window/input/ahead";
import type { WindowState } from "../window/state";

/** Resolves once the terminal has taken the keyboard, or something else has been asked to. It may have closed again. */
function arrival(focus: Focus, id: string): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(finish, PATIENCE_MS);
    const stop = focus.wanted.subscribe(() => {
      if (!focus.isWanted({ kind: "terminal", id })) queueMicrotask(finish);
    });
    function finish() {
      clearTimeout(timer);
      stop();
      resolve();
    }
  });
}

/** Shows a terminal that the daemon is opening, and gives it what the user types meanwhile. */
export function showOpening({ gate, selection, focus }: WindowState, opening: Promise<Terminal>): Promise<void> {
  return gate.carryTo(async () => {
    const { id } = await opening;
    selection.open(id);
    await arrival(focus, id);
    return id;
  });
}
